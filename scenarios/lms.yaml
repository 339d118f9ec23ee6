algorithm: lms
title: {en: LMS on apples and oranges, zh: 用 LMS 区分苹果和橘子}
about:
  en: >-
    A linear unit learns to give −1 for an orange and 1 for an apple. This book minimises the squared
    error with no ½, so each change has a factor of 2.
  zh: 线性单元学习对橘子输出 −1、对苹果输出 1。这本教材的平方误差不乘 ½，所以调整量带有因子 2。
source: {en: after Hagan, zh: 改编自 Hagan 的教材}

notation: hagan
loss: squared               # The default, half-squared, has no factor of 2.
learning_rate: 0.2
weights: [0, 0, 0]
order: [1, 2, 1]            # One epoch's samples, by number.
names:
  x1: {en: shape, zh: 形状}
  x2: {en: texture, zh: 质地}
  x3: {en: weight, zh: 重量}
samples:
  - {x: [1, -1, -1], d: -1}
  - {x: [1, 1, -1], d: 1}
