algorithm: formula
title: {en: Oja's rule, zh: Oja 学习规则}
about:
  en: >-
    Hebb's rule adds η·y·x, and the weights grow without end. Oja's rule also takes away η·y²·w, which keeps their
    length near 1. Watch them turn towards the direction along which the samples lie.
  zh: Hebb 规则每步加上 η·y·x，权值会无限增长。Oja 规则再减去 η·y²·w，使权向量的长度保持在 1 附近。请观察权向量怎样转向样本分布的主方向。

given: {w: [1, 0], eta: 0.1}
each:                       # A step for each.
  x: [[2, 1], [-1, -2], [1.5, 1.5]]
compute:
  y: w @ x
update:
  w: w + eta*y*(x - y*w)
epochs: 1                   # Try 20.
