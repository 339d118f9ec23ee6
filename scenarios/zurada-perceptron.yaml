algorithm: perceptron
title: {en: The perceptron with outputs of ±1, zh: 输出为 ±1 的感知器}
about:
  en: With outputs of −1 and 1 the learning signal of a wrong output is ±2.
  zh: 输出取 −1 和 1 时，出错样本的学习信号为 ±2。
source: {en: after Zurada, zh: 改编自 Zurada 的教材}

notation: zurada
activation: sign            # −1 or 1. The default, step, gives 0 or 1.
learning_rate: 0.1
weights: [1, -1, 0, 0.5]    # The last input is always −1, so its weight is the threshold.
epochs: 1                   # Remove this line to go on until every sample is right.
samples:
  - {x: [1, -2, 0, -1], d: -1}
  - {x: [0, 1.5, -0.5, -1], d: -1}
  - {x: [-1, 1, 0.5, -1], d: 1}
