algorithm: perceptron
title: {en: AND with a dead zone, zh: 带死区的逻辑“与”}
about:
  en: >-
    A net close to 0 gives the output 0, which is never right, so the boundary is pushed clear of every
    sample.
  zh: 净输入接近 0 时输出为 0，总被算作错误，因此决策边界会与每个样本都拉开距离。
source: {en: after Fausett, zh: 改编自 Fausett 的教材}

activation: sign
dead_zone: 0.2              # The output is 0 while the net is from −0.2 to 0.2.
signal: target              # r = d when the output is wrong, in place of d − o.
learning_rate: 1
weights: [0, 0]
bias: 0
samples:
  - {x: [1, 1], d: 1}
  - {x: [1, 0], d: -1}
  - {x: [0, 1], d: -1}
  - {x: [0, 0], d: -1}
