# The same seven changes as in the primal form, counted in one α for each sample. They end at α = (2, 0, 5).
algorithm: perceptron
title: {en: The perceptron's dual form, zh: 感知机的对偶形式}
source: {en: after Li Hang, zh: 改编自李航《统计学习方法》}

form: dual                  # Learn from the Gram matrix.
notation: li-hang
activation: sign
at_zero: 0                  # A sample on the boundary counts as wrong, whichever its class.
signal: target              # w ← w + η·y·x for a sample that is wrong.
order: restart              # After each change, look again from the first sample.
learning_rate: 1
weights: [0, 0]
bias: 0
samples:
  - {x: [3, 3], d: 1}
  - {x: [4, 3], d: 1}
  - {x: [1, 1], d: -1}
