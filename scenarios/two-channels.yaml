algorithm: convolution
title: {en: "Two channels, with padding and a stride", zh: 带填充和步长的双通道卷积}
about:
  en: One filter has a kernel for each channel. Their sums are added, so the output has one channel.
  zh: 一个卷积核对每个通道各有一组权值；各通道的结果相加，所以输出只有一个通道。

input:                      # A matrix for each channel.
  - [[0.2, 1, 0], [-1, 0, -0.1], [0.1, 0, 0.1]]
  - [[1, 0.5, 0.2], [-1, -0.5, -0.2], [0.1, -0.1, 0]]
layers:
  - kernel:                 # One filter. Write kernels for a list of several.
      - [[1, -0.1], [1, -0.1]]
      - [[0.5, 0.5], [-0.5, -0.5]]
    padding: 1
    stride: 2
flip: false
