algorithm: backprop
title: {en: One product unit learns x1²·x2, zh: 一个乘积单元学会 x1²·x2}
about:
  en: The weights of a product unit are exponents. Can it find them from a few samples?
  zh: 乘积单元的权值就是指数。只凭几个样本，它能否学到这些指数？

network: product-unit
layers: [{weights: [1, 0.5]}]   # The starting exponents.
learning_rate: 0.05
epochs: 2000
until_loss: 1e-12
predict: [[10, 3]]
samples:
  - {x: [2, 0.5], d: 2.0}
  - {x: [0.5, 2], d: 0.5}
  - {x: [1.5, 1], d: 2.25}
  - {x: [1, 2], d: 2}
  - {x: [1.5, 1.5], d: 3.375}
