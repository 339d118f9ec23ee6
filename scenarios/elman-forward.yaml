algorithm: forward
title: {en: A recurrent network run forward, zh: 循环神经网络的前向计算}
about:
  en: >-
    Two inputs pass through a recurrent layer of tanh units.
  zh: 两个输入依次通过一个由 tanh 单元组成的循环层。
source: {en: after Zheng Zeyu and others, zh: 改编自郑泽宇等人的教材}

network: elman
activation: tanh
digits: 8
layers:
  - weights:                # The input's weight, then one for each context unit.
      - [0.5, 0.1, 0.3]
      - [0.6, 0.2, 0.4]
    bias: [0.1, -0.1]
  - {weights: [[1, 2]], bias: 0.1, activation: linear}
samples:
  - {x: [1]}
  - {x: [2]}
