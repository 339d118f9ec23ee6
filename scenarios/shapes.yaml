algorithm: shapes
title: {en: The sizes of a small convolutional network, zh: 小型卷积网络的尺寸与参数量}
about:
  en: A colour image passes through two convolutions and two pools, and is sorted into ten classes. Where are most of the parameters, and where is most of the work?
  zh: 一幅彩色图像经过两次卷积和两次池化，再分为十类。参数主要集中在哪一层？计算量又主要在哪一层？

input: [32, 32, 3]          # Height, width, channels.
layers:
  - {conv: 16, size: 5, padding: 2}
  - {pool: max, size: 2}    # The stride is the size, unless you give another.
  - {conv: 32, size: 3, stride: 2, padding: 1}
  - {pool: max, size: 3, stride: 2}
  - {dense: 10}
bias: true                  # Count the biases.
round_up: false             # Try true: the second pool then keeps its last window.
