algorithm: backprop
title: {en: Back-propagation with momentum, zh: 带动量项的 BP 算法}
about:
  en: >-
    The second sample's changes each carry 0.9 of the first sample's.
  zh: 第二个样本的每个调整量，都加上了第一个样本调整量的 0.9 倍。
source: {en: after Mitchell, zh: 改编自 Mitchell 的教材}

learning_rate: 0.3
momentum: 0.9               # The share of the last change that is added to this one.
layers:
  - {weights: [[0.1, 0.1]], bias: 0.1}
  - {weights: [[0.1]], bias: 0.1}
samples:
  - {x: [1, 0], d: 1}
  - {x: [0, 1], d: 0}
