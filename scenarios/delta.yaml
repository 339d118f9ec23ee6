# The book rounds some figures and cuts others off, so its last digits may differ.
algorithm: delta
title: {en: The delta rule, zh: δ 学习规则}
about:
  en: A smooth activation makes each change proportional to the error and to the slope.
  zh: 激活函数连续可导，调整量与误差和导数都成正比。
source: {en: after Zurada, zh: 改编自 Zurada 的教材}

notation: zurada
activation: bipolar-sigmoid # From −1 to 1. `steepness` is its λ.
learning_rate: 0.1
weights: [1, -1, 0, 0.5]
samples:
  - {x: [1, -2, 0, -1], d: -1}
  - {x: [0, 1.5, -0.5, -1], d: -1}
  - {x: [-1, 1, 0.5, -1], d: 1}
