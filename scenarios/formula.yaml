algorithm: formula
title: {en: The gradient of a squared length, zh: 向量长度平方的梯度}
about:
  en: A matrix W takes x to q, and f is the squared length of q. How does f change with each cell of W and of x?
  zh: 矩阵 W 把 x 变为 q，f 是 q 的长度的平方。f 随 W 和 x 的各个元素怎样变化？

given:                      # Numbers, vectors and matrices, by name.
  W: [[0.1, 0.5], [-0.3, 0.8]]
  x: [0.2, 0.4]
compute:                    # In order. @ is the matrix product; + - * / ^ work cell by cell.
  q: W @ x
  f: sum(q^2)
gradients: [W, x]           # Of the last value, which must be one number.
