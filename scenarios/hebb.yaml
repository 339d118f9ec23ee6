algorithm: hebb
title: {en: Hebb's rule, zh: Hebb 学习规则}
about:
  en: >-
    There are no targets. Each sample is added to the weights or taken from them, by the sign of the
    unit's own output.
  zh: 没有期望输出。按神经元自身输出的符号，把每个样本加到权向量上或从中减去。
source: {en: after Zurada, zh: 改编自 Zurada 的教材}

notation: zurada
activation: sign            # Books differ here, so it must be given. Try bipolar-sigmoid.
learning_rate: 1
weights: [1, -1, 0, 0.5]
samples:
  - {x: [1, -2, 1.5, 0]}
  - {x: [1, -0.5, -2, -1.5]}
  - {x: [0, 1, -1, 1.5]}
