# The example that most data-mining courses use.
algorithm: apriori
title: {en: "AllElectronics: join and prune", zh: AllElectronics：连接与剪枝}
about:
  en: Nine baskets of five items. Watch how many of the joined sets the prune spares us from counting.
  zh: 九个事务，五个项。注意观察：连接得到的项集中，有多少经过剪枝就不必再计数。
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
