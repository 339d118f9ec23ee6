algorithm: backprop
title: {en: The gradients of a classifier as PyTorch has them, zh: 按 PyTorch 的约定求分类器的梯度}
about:
  en: Each sample is a row, and its target is the number of its class, from 0.
  zh: 每个样本是一行，期望输出是从 0 开始的类别号。

book: pytorch               # With no learning rate, the lesson ends at the gradients.
loss: cross-entropy
layers:
  - weights:                # Each is the `weight` of an nn.Linear.
      - [0.5, -0.2]
      - [0.3, 0.8]
    bias: [0.1, -0.4]
    activation: relu
  - weights:
      - [0.4, -0.6]
      - [-0.3, 0.2]
      - [0.1, 0.7]
    bias: [0, 0.1, -0.1]
    activation: softmax
samples:
  - {x: [1, 2], y: 2}
  - {x: [2, -1], y: 0}
