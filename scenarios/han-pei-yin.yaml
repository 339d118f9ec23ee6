# The example with which FP-growth was published, and which most lecture slides repeat.
algorithm: fp-growth
title: {en: "Five baskets, two branches", zh: 五个事务，两条分枝}
about:
  en: Most of these items are rare. Watch how small the tree is once they are dropped.
  zh: 其中大多数项都不频繁。注意观察：删去它们之后，FP 树有多小。
source: {en: "after Han, Pei and Yin (2000)", zh: 据韩家炜、裴健等（2000）}

min_support: 3
item_order: [f]   # At a tie f goes first, as in the paper, and the others go by name.

baskets:
  T100: f, a, c, d, g, i, m, p
  T200: a, b, c, f, l, m, o
  T300: b, f, h, j, o
  T400: b, c, k, s, p
  T500: a, f, c, e, l, p, m, n
