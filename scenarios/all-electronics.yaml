# The example that most data-mining courses use.
algorithm: apriori
title: {en: "AllElectronics: join and prune", zh: AllElectronics：连接与剪枝}
about:
  en: At size 3 the join gives six sets and the prune leaves two. At size 4 it gives one and leaves none.
  zh: 求 3 项集时，连接得到 6 个，剪枝后剩 2 个；求 4 项集时，连接得到 1 个，剪枝后一个不剩。
source: {en: "after Han, Kamber and Pei, Data Mining", zh: 据韩家炜等《数据挖掘：概念与技术》}

min_support: 2
min_confidence: 70%
closed: true          # Mark the sets that have no frequent superset of the same count,
maximal: true         # and those that have no frequent superset at all.

baskets:              # A mapping gives each basket an id of your own.
  T100: [I1, I2, I5]
  T200: [I2, I4]
  T300: [I2, I3]
  T400: [I1, I2, I4]
  T500: [I1, I3]
  T600: [I2, I3]
  T700: [I1, I3]
  T800: [I1, I2, I3, I5]
  T900: [I1, I2, I3]
