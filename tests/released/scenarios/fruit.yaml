algorithm: backprop
title: {en: Training on a data file, zh: 用数据文件训练}
about:
  en: >-
    Sixty made-up fruits, each with a width and a height, are sorted into three kinds. A fifth of them
    are held out to test on.
  zh: 根据宽和高，把六十个虚构的水果分成三类；其中五分之一留作测试集。

data:
  file: fruit.csv           # Relative to this file. CSV, TSV, xlsx or ARFF.
  target: fruit             # Text is coded by sorted label.
  scale: standard           # Fitted on the training rows alone.
  test: 20%
layers:                     # Weights that are not given are drawn from `seed`.
  - {units: 3, bias: 0, activation: tanh}
  - {units: 3, bias: 0, activation: softmax}
loss: cross-entropy
learning_rate: 0.1
epochs: 50
shuffle: true
predict: [[7.5, 7.1]]       # A fruit that the network has not seen.
names:
  width: {zh: 宽}
  height: {zh: 高}
  apple: {zh: 苹果}
  lemon: {zh: 柠檬}
  mandarin: {zh: 橘子}
