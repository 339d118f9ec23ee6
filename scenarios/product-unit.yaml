algorithm: backprop
title: {en: A product-unit network, zh: 乘积单元网络}
about:
  en: >-
    The first sample is positive, so each net is a plain product. The second has a negative input, and
    needs ρ and φ.
  zh: 第一个样本全为正数，净输入就是普通的乘积；第二个样本含有负数，需要用到 ρ 和 φ。

network: product-unit       # The first layer multiplies. No input may be 0.
notation: engelbrecht       # z, y, o; weights v and w; bias units of −1.
learning_rate: 0.1
layers:
  - weights:                # Exponents. Add `distortion: [0, 0.2]` for one more input of −1.
      - [0.5, 0.3]
      - [1, 2]
  - weights:
      - [0.6, -0.4]
    threshold: [0.1]
samples:
  - {x: [2, 0.5], d: 1}
  - {x: [2, -0.5], d: 0.5}
