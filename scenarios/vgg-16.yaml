algorithm: shapes
title: {en: The layers of VGG-16, zh: VGG-16 各层的尺寸与参数量}
about:
  en: Thirteen convolutions of 3×3 do nearly all the work, and three fully connected layers hold nearly all the parameters.
  zh: 十三个 3×3 卷积层承担了几乎全部计算，而参数大部分在三个全连接层中。
source: after Simonyan and Zisserman

input: [224, 224, 3]        # Height, width, channels.
layers:
  - {conv: 64, size: 3, padding: 1}
  - {conv: 64, size: 3, padding: 1}
  - {pool: max, size: 2}
  - {conv: 128, size: 3, padding: 1}
  - {conv: 128, size: 3, padding: 1}
  - {pool: max, size: 2}
  - {conv: 256, size: 3, padding: 1}
  - {conv: 256, size: 3, padding: 1}
  - {conv: 256, size: 3, padding: 1}
  - {pool: max, size: 2}
  - {conv: 512, size: 3, padding: 1}
  - {conv: 512, size: 3, padding: 1}
  - {conv: 512, size: 3, padding: 1}
  - {pool: max, size: 2}
  - {conv: 512, size: 3, padding: 1}
  - {conv: 512, size: 3, padding: 1}
  - {conv: 512, size: 3, padding: 1}
  - {pool: max, size: 2}
  - {dense: 4096}
  - {dense: 4096}
  - {dense: 1000}
bias: true
