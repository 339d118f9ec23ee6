algorithm: apriori
title: {en: 'What goes with milk? · variant-01', zh: 牛奶可以搭配哪些商品 · variant-01}
language: en
min_support: 3
min_confidence: 60%
item_order: [面包]
focus: 牛奶
baskets:
- [冰淇淋, 果酱, 牛奶]
- [冰淇淋, 咖啡, 果酱, 牛奶]
- [冰淇淋, 果酱, 牛奶, 葡萄]
- [面包, 冰淇淋, 咖啡, 牛奶]
- [面包, 咖啡, 香蕉]
- [冰淇淋, 巧克力, 果酱]
- [面包, 果酱]
- [面包, 冰淇淋, 咖啡]
names:
  牛奶: {en: milk}
  面包: {en: bread}
  果酱: {en: jam}
  咖啡: {en: coffee}
  冰淇淋: {en: ice cream}
  巧克力: {en: chocolate}
  香蕉: {en: banana}
  葡萄: {en: grapes}
