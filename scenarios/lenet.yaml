algorithm: shapes
title: {en: The layers of LeNet-5, zh: LeNet-5 各层的尺寸与参数量}
about:
  en: The network as courses teach it. In the paper, C3 reads only some of S2's maps and the pools have weights, so its counts differ.
  zh: 这是教材中常见的简化版本。原论文中 C3 只连接 S2 的部分特征图，池化层也带权值，因此参数量有所不同。
source: after LeCun, Bottou, Bengio and Haffner

input: [32, 32, 1]          # Height, width, channels.
layers:
  - {name: C1, conv: 6, size: 5}
  - {name: S2, pool: average, size: 2}
  - {name: C3, conv: 16, size: 5}
  - {name: S4, pool: average, size: 2}
  - {name: C5, dense: 120}
  - {name: F6, dense: 84}
  - {dense: 10}
bias: true
