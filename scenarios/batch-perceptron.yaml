algorithm: perceptron
title: {en: The batch perceptron, zh: 批处理感知器}

batch: all                  # Every sample is judged with the same weights, and the changes are summed.
activation: sign
at_zero: 0
signal: target
learning_rate: 0.5
weights: [1, -1]
bias: 0.5
samples:
  - {x: [1, 2], d: 1}
  - {x: [0, 2], d: 1}
  - {x: [2, 1], d: -1}
  - {x: [-1, -1], d: -1}
