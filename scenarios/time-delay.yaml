algorithm: backprop
title: {en: A time-delay network, zh: 时延网络}
about:
  en: >-
    The delay line fills from zeros, and shifts along by one with each pattern.
  zh: 延迟线起初全为 0，每来一个样本就向后移一位。

network: time-delay
delays: 2                   # The first layer reads z(t), z(t−1) and z(t−2).
notation: engelbrecht       # z, y, o; weights v and w; bias units of −1.
learning_rate: 0.5
layers:
  - weights:
      - [0.5, 0.2, -0.1]
      - [-0.3, 0.4, 0.3]
    threshold: [0.1, -0.2]
  - weights:
      - [0.6, -0.4]
    threshold: [0.1]
samples:
  - {x: [1], d: 0}
  - {x: [2], d: 1}
  - {x: [-1], d: 0.5}
