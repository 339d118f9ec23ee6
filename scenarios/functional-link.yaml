algorithm: backprop
title: {en: A functional-link network, zh: 函数链网络}
about:
  en: >-
    The hidden layer reads the two inputs and their product.
  zh: 隐层接收两个输入以及它们的乘积。

network: functional-link
functions: [z1, z2, z1*z2]  # Arithmetic on the inputs, with sin, cos, exp, ln, abs and pi.
notation: engelbrecht       # z, y, o; weights v and w; bias units of −1.
learning_rate: 0.5
layers:
  - weights:
      - [0.1, 0.2, -0.5]
      - [-0.3, 0.1, 0.4]
    threshold: [0.1, -0.2]
  - weights:
      - [0.6, -0.4]
    threshold: [0.1]
samples:
  - {x: [1, 1], d: 0}
  - {x: [1, -1], d: 1}
