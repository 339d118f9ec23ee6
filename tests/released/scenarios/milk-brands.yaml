# Apriori with a concept hierarchy. Try:  nnstep run milk-brands --set levels=same
algorithm: apriori
title: {en: "A concept hierarchy: milk and biscuits", zh: 概念层次：牛奶与饼干}
about:
  en: >-
    None of the four pairs of a brand of milk and a brand of biscuits is frequent, yet {milk, biscuits} is:
    a pattern can show at one level and be too thin at the next. The hierarchy is the lecture's; the
    baskets are made up to fit it.
  zh: "牛奶品牌与饼干品牌的四种组合都不频繁，{牛奶, 饼干} 却是频繁的：在较低层过于分散的模式，到较高层才显现出来。\
    概念层次取自讲义，事务是为此编写的。"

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
