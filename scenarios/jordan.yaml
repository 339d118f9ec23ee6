algorithm: backprop
title: {en: A Jordan network, zh: Jordan 网络}
about:
  en: >-
    Each pattern meets the network's output for the one before.
  zh: 每个样本都与网络上一时刻的输出一起输入。

network: jordan             # The first layer reads the input, then the last output.
notation: engelbrecht       # z, y, o; weights v and w; bias units of −1.
learning_rate: 0.5
layers:
  - weights:
      - [0.5, 0.2]
      - [-0.3, 0.4]
    threshold: [0.1, -0.2]
  - weights:
      - [0.6, -0.4]
    threshold: [0.1]
samples:
  - {x: [1], d: 1}
  - {x: [0], d: 1}
  - {x: [-1], d: 0}
