algorithm: backprop
title: {en: Softmax and cross-entropy, zh: softmax 与交叉熵}
about:
  en: >-
    Three scores become probabilities. With cross-entropy the error signal is simply d − o.
  zh: 三个得分被转换为概率。使用交叉熵时，误差信号就是 d − o。
source: {en: scores after Stanford CS231n, zh: 得分取自斯坦福 CS231n 课程}

activation: softmax
loss: cross-entropy         # −Σ d·ln o. Each sample's targets must sum to 1.
learning_rate: 0.001
layers:
  - weights:
      - [0.01, -0.05, 0.1, 0.05]
      - [0.7, 0.2, 0.05, 0.16]
      - [0, -0.45, -0.2, 0.03]
    bias: [0, 0.2, -0.3]
samples:
  - {x: [-15, 22, -44, 56], d: [0, 0, 1]}
