algorithm: backprop
title: {en: A 1-2-1 network fits a sine, zh: 用 1-2-1 网络逼近正弦函数}
about:
  en: >-
    The target is 1 + sin(πp/4) at p = 1. The sensitivities s are gradients of the squared error, so
    they are subtracted.
  zh: 期望输出是 1 + sin(πp/4) 在 p = 1 处的值。敏感度 s 是平方误差的梯度，所以更新时要减去。
source: {en: after Hagan, zh: 改编自 Hagan 的教材}

notation: hagan
loss: squared
delta: gradient
learning_rate: 0.1
layers:
  - weights: [[-0.27], [-0.41]]
    bias: [-0.48, -0.13]
  - weights: [[0.09, -0.17]]
    bias: [0.48]
    activation: linear      # A layer may have its own.
samples:
  - {x: [1], d: 1.70710678}
