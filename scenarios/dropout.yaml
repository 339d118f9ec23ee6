algorithm: formula
title: {en: "Dropout, forward and back", zh: Dropout 的前向计算与反向传播}
about:
  en: >-
    In training, each hidden unit is dropped with probability p; the mask m has a 0 for each that was. The others are
    divided by 1 − p, so that the expected output is that of the whole network. Which weights learn in this step?
  zh: 训练时每个隐层单元以概率 p 被丢弃，掩码 m 中的 0 就是被丢弃的单元。保留下来的单元要除以 1 − p，使输出的期望与完整的网络相同。这一步中，哪些权值得到了学习？

given:
  h: [0.8, 0.4, 1.2, 0.6]   # The hidden layer's outputs.
  m: [1, 0, 1, 1]
  p: 0.2
  w: [0.5, -0.3, 0.2, -0.4]
  d: 1
compute:
  a: m*h/(1 - p)
  y: w @ a
  E: (d - y)^2/2
gradients: [w, h]
