algorithm: backprop
title: {en: One step of back-propagation · 2401 学生甲, zh: 误差反向传播（BP）算法的一步 · 2401 学生甲}
language: zh
learning_rate: 0.9
notation: han-kamber
round: {net: 3, output: 3, signal: 4, weight: 3}
layers:
- weights:
  - [0.5, -0.5, 0.4]
  - [0.2, 0.2, 0.1]
  bias: [0.1, 0.4]
- weights:
  - [0.4, 0.2]
  bias: [-0.5]
samples:
- {x: [1, 1, 1], d: 1}
