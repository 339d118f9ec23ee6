algorithm: convolution
title: {en: "A convolution, ReLU and max pooling", zh: 卷积、ReLU 与最大池化}
about:
  en: A 2×2 kernel slides over a 5×5 image. ReLU clears what is negative, and a pool halves each side.
  zh: 2×2 的卷积核在 5×5 的图像上滑动；ReLU 把负值置为 0，池化再把高和宽各缩小一半。

input:                      # A matrix, or a list of one a channel.
  - [1, 2, 0, 3, 1]
  - [0, 1, 3, 1, 0]
  - [2, 0, 1, 2, 3]
  - [1, 3, 0, 0, 2]
  - [0, 1, 2, 3, 1]
layers:
  - kernel:
      - [2, -1]
      - [1, -2]
    bias: 1
    activation: relu
  - {pool: max, size: 2}
flip: false                 # Try true, for the convolution of mathematics.
