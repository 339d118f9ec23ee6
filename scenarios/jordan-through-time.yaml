algorithm: backprop
title: {en: Back-propagation through time, zh: 随时间反向传播（BPTT）}
about:
  en: >-
    The whole sequence runs forward first. Then the error goes back through every time step, and the
    weights change once.
  zh: 先把整个序列正向算完，再让误差沿各个时刻传回，最后只更新一次权值。

network: jordan
through_time: true
context_gain: 0.5           # The weight of the copy.
learning_rate: 0.5
layers:
  - weights:
      - [0.5, 0.2]
      - [-0.3, 0.4]
    bias: [0.1, -0.2]
  - weights:
      - [0.6, -0.4]
    bias: [0.1]
samples:
  - {x: [1], d: 1}
  - {x: [0], d: 1}
  - {x: [-1], d: 0}
