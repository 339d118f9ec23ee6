# See a feed-forward network fail:  nnstep run echo --set network=feedforward
algorithm: backprop
title: {en: A sequence that needs a memory, zh: 需要记忆的序列}
about:
  en: >-
    The target is the input before this one. The same input has both targets, so no feed-forward network can
    learn it.
  zh: 期望输出是上一时刻的输入。同一个输入对应两种期望输出，前馈网络不可能学会。

network: elman
layers: [1, 3, 1]
bias: 0                     # Every layer has a bias, which starts at 0.
learning_rate: 1
epochs: 3000
until_loss: 0.01
samples:
  - {x: [1], d: 0}
  - {x: [0], d: 1}
  - {x: [0], d: 0}
  - {x: [1], d: 0}
  - {x: [1], d: 1}
  - {x: [1], d: 1}
  - {x: [0], d: 1}
  - {x: [1], d: 0}
  - {x: [0], d: 1}
  - {x: [0], d: 0}
