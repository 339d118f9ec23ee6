algorithm: formula
title: {en: Back-propagation through a computational graph, zh: 计算图上的反向传播}
about:
  en: >-
    Each node does one operation, and knows only its own slope. Values go forward; then each node multiplies the
    derivative that comes back by its slope. Watch what a sum, a product and a maximum each do to it, and what
    happens to y, which is used twice.
  zh: 每个结点只做一种运算，也只知道自己的局部导数。先前向求值，再由各结点把传回的导数乘以局部导数。请留意加法、乘法和取最大值各自怎样传递梯度，以及被用到两次的 y 的梯度如何计算。

given: {x: 2, y: 3, z: -4}
compute:                    # A line for each node. Or write f: (x + y)*max(y, z)^2, with split: true.
  a: x + y
  b: max(y, z)
  c: b^2
  f: a*c
gradients: [c, b, a, x, y, z]
