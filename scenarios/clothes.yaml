# Cross-level rules in a hierarchy of three levels.
algorithm: apriori
title: {en: "Generalised rules: clothes and footwear", zh: 广义关联规则：服装与鞋}
about:
  en: >-
    Neither jackets nor ski pants go with hiking boots often enough, but outerwear does. Clothes, a level
    higher, is too broad: its rule for hiking boots lacks confidence.
  zh: 夹克、滑雪裤与登山靴的组合都不够频繁，外衣与登山靴却是频繁的；再高一层的服装又太宽泛，推出登山靴的置信度不够。
source: {en: after Srikant and Agrawal (1995), zh: 据 Srikant 和 Agrawal（1995）}

min_support: 30%      # 30% of 6 baskets is 1.8, so a set needs 2.
min_confidence: 60%

hierarchy:            # A child may be a parent in turn.
  Clothes: [Outerwear, Shirt]
  Outerwear: [Jacket, Ski Pants]
  Footwear: [Shoes, Hiking Boots]

baskets:
  - [Shirt]
  - [Jacket, Hiking Boots]
  - [Ski Pants, Hiking Boots]
  - [Shoes]
  - [Shoes]
  - [Jacket]

names:
  Clothes: {zh: 服装}
  Outerwear: {zh: 外衣}
  Shirt: {zh: 衬衫}
  Jacket: {zh: 夹克}
  Ski Pants: {zh: 滑雪裤}
  Footwear: {zh: 鞋类}
  Shoes: {zh: 便鞋}
  Hiking Boots: {zh: 登山靴}
