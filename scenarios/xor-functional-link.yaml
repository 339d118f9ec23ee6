algorithm: backprop
title: {en: XOR by a functional link, zh: 用函数链解决“异或”}
about:
  en: One unit is given x1·x2 as a third input. Is that enough to separate the classes?
  zh: 把 x1·x2 作为第三个输入交给一个单元。这样能否把两类样本分开？

network: functional-link
functions: [x1, x2, x1*x2]  # Remove the product, and its weight, to see it fail.
layers: [{weights: [0, 0, 0], bias: 0}]
learning_rate: 2
epochs: 2000
until_loss: 0.01
samples:
  - {x: [0, 0], d: 0}
  - {x: [0, 1], d: 1}
  - {x: [1, 0], d: 1}
  - {x: [1, 1], d: 0}
