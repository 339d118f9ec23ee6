algorithm: perceptron
title: {en: The perceptron with augmented samples, zh: 规范化增广样本的感知器算法}
source: {en: "in the notation of Duda, Hart and Stork", zh: 采用 Duda 等《模式分类》的记号}

book: duda                  # Add `augmented: last` if the 1 stands last in your book.
learning_rate: 1
weights: [0, 1, -1]         # The augmented vector: the bias first.
samples:
  - {x: [1, 2], d: 1}
  - {x: [2, 0], d: -1}
  - {x: [0, 1], d: 1}
  - {x: [1, -1], d: -1}
