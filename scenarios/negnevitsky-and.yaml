# Binary floating point takes another path at step 8.
# For the book's table:  nnstep run negnevitsky-and --detail table
algorithm: perceptron
title: {en: AND with a fixed threshold, zh: 固定阈值的逻辑“与”}
about:
  en: Where the net is exactly 0, this book gives the output 1.
  zh: 这本教材规定：净输入恰好为 0 时输出 1。
source: {en: after Negnevitsky, zh: 改编自 Negnevitsky 的教材}

notation: negnevitsky
at_zero: 1                  # The output at net = 0. The default is the low value.
learning_rate: 0.1
weights: [0.3, -0.1]
threshold: 0.2
fixed: [threshold]
samples:
  - {x: [0, 0], d: 0}
  - {x: [0, 1], d: 0}
  - {x: [1, 0], d: 0}
  - {x: [1, 1], d: 1}
