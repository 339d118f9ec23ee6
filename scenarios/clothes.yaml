# Cross-level rules in a hierarchy of three levels.
algorithm: apriori
title: {en: "Generalised rules: clothes and footwear", zh: 广义关联规则：服装与鞋}
about:
  en: >-
    Jackets and ski pants are outerwear, and outerwear is clothes. At which level is there a strong rule for hiking
    boots?
  zh: 夹克和滑雪裤属于外衣，外衣又属于服装。在哪一层上能得到关于登山靴的强规则？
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
