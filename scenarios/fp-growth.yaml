# Seven baskets to copy and edit. No two items have the same count.
algorithm: fp-growth
title: {en: "FP-growth: from baskets to a tree", zh: FP-growth：把事务压缩成一棵树}
about:
  en: Watch the baskets share their first nodes, and see which conditional tree has to be mined again.
  zh: 注意观察各事务怎样共用前缀，以及哪一棵条件 FP 树还需要递归挖掘。

min_support: 25%
min_confidence: 70%
# item_order: name          # At a tie: name, appearance, or a list such as [B, A].
# conditional_order: same   # Or count, to sort each conditional tree again.

baskets:
  - A, B, C
  - B, D
  - A, B, C, D
  - A, C
  - B, C, E
  - A, B, D
  - B, C
