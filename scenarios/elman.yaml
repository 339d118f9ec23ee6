# Send the error back through time too:  nnstep run elman --set through_time=true
algorithm: backprop
title: {en: An Elman network, zh: Elman 网络}
about:
  en: Each pattern meets the hidden outputs of the one before.
  zh: 每个样本都与上一时刻的隐层输出一起输入。

network: elman              # The first layer reads the input, then its own last outputs.
notation: engelbrecht       # z, y, o; weights v and w; bias units of −1.
learning_rate: 0.5
layers:
  - weights:
      - [0.5, 0.2, -0.1]
      - [-0.3, 0.4, 0.3]
    threshold: [0.1, -0.2]
  - weights:
      - [0.6, -0.4]
    threshold: [0.1]
samples:
  - {x: [1], d: 1}
  - {x: [0], d: 1}
  - {x: [-1], d: 0}
