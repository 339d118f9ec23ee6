# Two updates by Adam. In the first, each weight moves by almost exactly η, whatever the size of its gradient.
algorithm: lms
title: {en: Two steps of Adam, zh: Adam 优化器的两次更新}

optimizer: adam             # Or sgd, nesterov, adagrad, rmsprop; or a mapping such as {name: adam, beta1: 0.8}.
learning_rate: 0.1
weights: [0.5, -1]
samples:
  - {x: [1, 4], d: 2}
  - {x: [3, -1], d: 1}
