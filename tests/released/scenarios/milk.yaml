# Apriori on eight baskets. Try:  nnstep run milk --set min_support=25%
algorithm: apriori
title: {en: "What goes with milk?", zh: 牛奶可以搭配哪些商品}
about:
  en: >-
    The lecture prints its counts but not its baskets, so these eight are a reconstruction that fits every
    printed count. The lecture slips at size 2: it leaves out {jam, milk}, which must be frequent because
    {bread, jam, milk} is.
  zh: "讲义只给出了计数，没有给出事务，这 8 个事务是按讲义中的全部计数还原的。\
    讲义的频繁 2 项集漏掉了 {果酱, 牛奶}：既然 {面包, 果酱, 牛奶} 频繁，它也必定频繁。"

min_support: 3        # A count, from 2 up; or a share, such as 37.5% or 0.375.
min_confidence: 60%   # Without this (or min_lift), no rules are derived.
item_order: [面包]    # The lecture lists bread first. The order decides what the join gives.
focus: 牛奶           # End with a ranked table of what goes with this item.

baskets:              # One list a basket. They are called T1, T2 and so on.
  - [牛奶, 冰淇淋, 果酱, 面包]
  - [冰淇淋, 果酱, 面包, 咖啡]
  - [牛奶, 面包, 果酱]
  - [牛奶, 咖啡]
  - [牛奶, 面包, 巧克力]
  - [冰淇淋, 面包, 咖啡]
  - [牛奶, 果酱, 面包, 香蕉]
  - [咖啡, 面包, 葡萄]

names:                # What to display in the other language.
  牛奶: {en: milk}
  面包: {en: bread}
  果酱: {en: jam}
  咖啡: {en: coffee}
  冰淇淋: {en: ice cream}
  巧克力: {en: chocolate}
  香蕉: {en: banana}
  葡萄: {en: grapes}
