# Apriori on eight baskets. Try:  nnstep run milk --set min_support=25%
# The lecture prints its counts but not its baskets, so these eight are a reconstruction that fits every count.
# It slips at size 2: it leaves out {jam, milk}, which must be frequent because {bread, jam, milk} is.
# See that with:  nnstep check milk milk-lecture
algorithm: apriori
title: {en: "What goes with milk?", zh: 牛奶可以搭配哪些商品}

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
