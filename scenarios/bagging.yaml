algorithm: ensemble
title: {en: Bagging three small networks, zh: 对三个小网络做 Bagging}
about:
  en: >-
    Each member trains on its own draw of six points on y = x², and their outputs are averaged.
  zh: 每个成员从 y = x² 上的六个点中各自抽样训练，再把它们的输出取平均。

members: 3                  # Alike but for their seeds.
bagging: true               # Each draws six samples, with replacement.
combine: mean
layers:
  - {units: 2, bias: 0, activation: tanh}
  - {units: 1, bias: 0, activation: linear}
learning_rate: 0.1
epochs: 300
predict: [[0.5]]
samples:
  - {x: [-1], d: 1}
  - {x: [-0.6], d: 0.36}
  - {x: [-0.2], d: 0.04}
  - {x: [0.2], d: 0.04}
  - {x: [0.6], d: 0.36}
  - {x: [1], d: 1}
