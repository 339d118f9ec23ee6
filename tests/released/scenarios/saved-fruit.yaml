# Trained weights. Run this file to go on training; any momentum starts again from 0.
# To predict only, set `epochs: 0` and list the inputs under `predict`.
algorithm: backprop
title: {en: Training on a data file, zh: 用数据文件训练}
data: {file: fruit.csv, target: fruit, scale: standard, test: 20%}
layers:
- bias: [0.5550238997171865, 0.6950157559307701, 0.5982207733918617]
  activation: tanh
  weights:
  - [0.8305279923086117, 1.6579781655977714]
  - [-3.2380682332732516, -0.01221881687059777]
  - [1.5780416174871654, -1.7216687768009495]
- bias: [-0.0768143176821191, 0.06617242258977124, 0.01064189509234777]
  activation: softmax
  weights:
  - [1.5828462900233575, -2.507766841811847, 0.8951403720236417]
  - [1.27606662377349, 2.055402611754579, -2.296790711249202]
  - [-2.5589129137968474, 1.3923642300572705, 1.6016503392255568]
loss: cross-entropy
learning_rate: 0.1
epochs: 2
shuffle: true
predict:
- [7.5, 7.1]
names:
  width: {zh: 宽}
  height: {zh: 高}
  apple: {zh: 苹果}
  lemon: {zh: 柠檬}
  mandarin: {zh: 橘子}
