algorithm: backprop
title: {en: XOR by a functional link, zh: 用函数链解决“异或”}
about:
  en: >-
    With x1·x2 as a third input the classes are linearly separable, and one unit is enough.
  zh: 把 x1·x2 作为第三个输入后，两类样本线性可分，一个单元就够了。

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
