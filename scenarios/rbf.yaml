algorithm: formula
title: {en: An RBF network solved by least squares, zh: 用最小二乘法求 RBF 网络的权值}
about:
  en: >-
    Two Gaussian units, with centres c and width σ, are to fit three points (x, d). With the centres fixed, the output
    is linear in the weights, so no descent is needed: the normal equations A·w = b give the best weights at once.
  zh: 用两个高斯单元（中心为 c，宽度为 σ）拟合三个点 (x, d)。中心固定后，输出是权值的线性函数，因此不必迭代：解正规方程 A·w = b，一次就得到最优权值。

given:
  x: [[0], [1], [2]]        # A column, so that x - c has a row for each point and a column for each centre.
  d: [2, 1, -1]
  c: [0, 2]
  sigma: 1
compute:
  Phi: exp(-(x - c)^2/(2*sigma^2))
  A: Phi.T @ Phi
  b: Phi.T @ d
  B: inv(A)
  w: B @ b
  y: Phi @ w
  E: sum((d - y)^2)
