# The run is long, so only its two ends are shown. For any other step:  nnstep run xor --steps 500
algorithm: backprop
title: {en: XOR solved by back-propagation, zh: 用 BP 算法学会“异或”}
about:
  en: A hidden layer bends the boundary.
  zh: 隐层使决策边界可以弯曲。

learning_rate: 0.5
epochs: 10000
until_loss: 0.001           # Stop early when the total loss is this low.
layers: [2, 2, 1]           # Sizes, the inputs first. The weights follow by their printed names.
weights: {w13: 0.5, w14: 0.9, w23: 0.4, w24: 1.0, w35: -1.2, w45: 1.1, θ3: 0.8, θ4: -0.1, θ5: 0.3}
samples:
  - {x: [0, 0], d: 0}
  - {x: [0, 1], d: 1}
  - {x: [1, 0], d: 1}
  - {x: [1, 1], d: 0}
