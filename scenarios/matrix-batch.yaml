algorithm: backprop
title: {en: A batch of five samples in matrices, zh: 用矩阵处理一批五个样本}
about:
  en: All five samples go through the network at once, and one update follows the gradient of their mean loss.
  zh: 五个样本同时通过网络，再按平均误差的梯度更新一次权值。

book: ng                    # It makes one batch of all the samples, and takes their mean.
loss: bce
learning_rate: 0.5
layers:
  - weights:
      - [0.2, -0.4, 0.5]
      - [0.7, 0.3, -0.6]
    bias: [0.1, -0.2]
    activation: tanh
  - weights:
      - [0.6, -0.5]
    bias: [0.1]
    activation: sigmoid
samples:
  - {x: [1, 0, 2], y: 1}
  - {x: [0, 1, 1], y: 0}
  - {x: [2, 1, 0], y: 0}
  - {x: [1, 1, 1], y: 1}
  - {x: [-1, 2, 0.5], y: 1}
