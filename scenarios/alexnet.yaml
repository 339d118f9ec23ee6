algorithm: shapes
title: {en: The layers of AlexNet, zh: AlexNet 各层的尺寸与参数量}
about:
  en: The network in one piece, as courses teach it. The original split its second, fourth and fifth convolutions into two groups.
  zh: 这是教材中常见的不分组版本。原网络把第二、四、五个卷积层各分成两组。
source: after Krizhevsky, Sutskever and Hinton

input: [227, 227, 3]
layers:
  - {conv: 96, size: 11, stride: 4}
  - {pool: max, size: 3, stride: 2}
  - {conv: 256, size: 5, padding: 2}    # For the original, add groups: 2 here,
  - {pool: max, size: 3, stride: 2}
  - {conv: 384, size: 3, padding: 1}
  - {conv: 384, size: 3, padding: 1}    # here
  - {conv: 256, size: 3, padding: 1}    # and here.
  - {pool: max, size: 3, stride: 2}
  - {dense: 4096}
  - {dense: 4096}
  - {dense: 1000}
bias: true
