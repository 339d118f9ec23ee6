# The scenarios xor and xor-functional-link solve it.
algorithm: perceptron
title: {en: XOR defeats one unit, zh: 单个感知器学不会“异或”}
about:
  en: No line separates XOR's two classes. What then becomes of the weights?
  zh: “异或”的两类样本线性不可分。这时权值会怎样变化？

learning_rate: 0.5
weights: [0, 0]
bias: 0                     # Learned, like a weight.
samples:
  - {x: [0, 0], d: 0}
  - {x: [0, 1], d: 1}
  - {x: [1, 0], d: 1}
  - {x: [1, 1], d: 0}
