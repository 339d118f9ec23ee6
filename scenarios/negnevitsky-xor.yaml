algorithm: backprop
title: {en: The first step on XOR, zh: “异或”训练的第一步}
about:
  en: >-
    Thresholds are subtracted here, so each one moves the opposite way from a bias.
  zh: 这里的阈值是减去的，所以它的调整方向与偏置相反。
source: {en: after Negnevitsky, zh: 改编自 Negnevitsky 的教材}

learning_rate: 0.1
notation: negnevitsky
layers: [2, 2, 1]           # Sizes, the inputs first. The weights follow by their printed names.
weights: {w13: 0.5, w14: 0.9, w23: 0.4, w24: 1.0, w35: -1.2, w45: 1.1, θ3: 0.8, θ4: -0.1, θ5: 0.3}
samples:
  - {x: [1, 1], d: 0}
