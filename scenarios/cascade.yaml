algorithm: backprop
title: {en: A cascade network, zh: 级联网络}
about:
  en: >-
    Each unit reads one value more than the unit before it, and the first hidden unit's error comes back
    along two paths.
  zh: 每个单元都比前一个多一个输入；第一个隐层单元的误差沿两条路径传回。

network: cascade            # Each layer reads the inputs, then every earlier layer.
notation: engelbrecht       # z, y, o; weights v and w; bias units of −1.
learning_rate: 0.5
layers:
  - {weights: [[0.5, -0.4]], threshold: 0.1}
  - {weights: [[0.3, 0.2, -0.6]], threshold: -0.2}
  - {weights: [[0.1, -0.3, 0.7, 0.4]], threshold: 0.2}
samples:
  - {x: [1, 0], d: 1}
  - {x: [1, 1], d: 0}
