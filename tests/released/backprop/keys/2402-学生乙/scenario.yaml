algorithm: backprop
title: {en: One step of back-propagation · 2402 学生乙, zh: 误差反向传播（BP）算法的一步 · 2402 学生乙}
language: zh
learning_rate: 0.9
notation: han-kamber
round: {net: 3, output: 3, signal: 4, weight: 3}
layers:
- weights:
  - [0.1, -0.3, 0.5]
  - [0.1, -0.5, -0.2]
  bias: [0.5, -0.3]
- weights:
  - [-0.5, -0.3]
  bias: [-0.3]
samples:
- {x: [1, 1, 0], d: 1}
