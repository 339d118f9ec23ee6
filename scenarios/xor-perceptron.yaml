# The scenarios xor and xor-functional-link solve it.
algorithm: perceptron
title: {en: XOR defeats one unit, zh: 单个感知器学不会“异或”}
about:
  en: No line separates XOR's two classes, so the weights go round in a cycle.
  zh: “异或”的两类样本线性不可分，权值只会循环往复。

learning_rate: 0.5
weights: [0, 0]
bias: 0                     # Learned, like a weight.
samples:
  - {x: [0, 0], d: 0}
  - {x: [0, 1], d: 1}
  - {x: [1, 0], d: 1}
  - {x: [1, 1], d: 0}
