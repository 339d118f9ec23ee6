algorithm: backprop
title: {en: One step of back-propagation in matrices, zh: 用矩阵完成反向传播的一步}

book: ng                    # Z = W·X + b, with dZ and dW. Or: nielsen, pytorch.
learning_rate: 0.002        # Leave it out to end at the gradients.
layers:
  - weights:
      - [1, 0, 2]
      - [0, 1, 1]
    bias: [1, -1]
    activation: relu
  - weights:
      - [2, 1]
    bias: [1]
    activation: linear
samples:
  - {x: [2, 1, 3], y: 8}
