# Apriori with a concept hierarchy. Try:  nnstep run milk-brands --set levels=same
# The hierarchy is the lecture's; the baskets are made up to fit it. None of the four pairs of a brand of milk
# and a brand of biscuits is frequent, yet {milk, biscuits} is.
algorithm: apriori
title: {en: "A concept hierarchy: milk and biscuits", zh: 概念层次：牛奶与饼干}
about:
  en: Baskets name brands, and brands belong to kinds of goods. Which patterns show at which level?
  zh: 事务中记录的是品牌，品牌又归入商品类别。各层上分别能发现哪些模式？

min_support: 3        # One value is a uniform support. A list, such as [4, 3], gives one a level.
min_confidence: 60%

hierarchy:            # Each parent with its children. An item may have several parents.
  牛奶: [蒙牛牛奶, 伊利牛奶]
  饼干: [王子饼干, 康师傅饼干]

baskets:              # Baskets name what was sold. The ancestors are added for you.
  - [蒙牛牛奶, 王子饼干]
  - [蒙牛牛奶, 康师傅饼干, 面包]
  - [伊利牛奶, 王子饼干]
  - [伊利牛奶, 康师傅饼干]
  - [蒙牛牛奶, 伊利牛奶, 面包]
  - [蒙牛牛奶, 王子饼干, 面包]
  - [伊利牛奶]
  - [康师傅饼干, 面包]

names:
  牛奶: {en: milk}
  蒙牛牛奶: {en: Mengniu}
  伊利牛奶: {en: Yili}
  饼干: {en: biscuits}
  王子饼干: {en: Prince}
  康师傅饼干: {en: Master Kong}
  面包: {en: bread}
