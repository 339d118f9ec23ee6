algorithm: backprop
title: {en: ReLU with two samples to an update, zh: ReLU 与批量更新}
about:
  en: >-
    Both samples go through the same weights, and their changes are summed into one update.
  zh: 两个样本使用同一组权值，它们的调整量相加后只更新一次。

activation: relu
batch: all                  # Or a number. Add `batch_mean: true` to average.
learning_rate: 0.1
layers:
  - weights:
      - [0.1, 0.3, 0.2]
      - [0.2, 0.1, 0.4]
    bias: [0.1, 0.2]
  - weights:
      - [0.5, 0.2]
      - [0.3, 0.6]
    bias: [0.1, 0.2]
    activation: linear
samples:
  - {x: [1, 2, 0.5], d: [1, 0]}
  - {x: [0.5, 1, 1.5], d: [0, 1]}
