# The baskets of `all-electronics`, mined without candidates.
algorithm: fp-growth
title: {en: "AllElectronics: the FP-tree", zh: AllElectronics：FP 树}
about:
  en: Nine baskets of five items. Compare the work with Apriori's, which finds the same itemsets.
  zh: 九个事务，五个项。Apriori 会得到同样的频繁项集，可以比较两者的计算量。
source: {en: "after Han, Kamber and Pei, Data Mining", zh: 据韩家炜等《数据挖掘：概念与技术》}

min_support: 2

baskets:
  T100: [I1, I2, I5]
  T200: [I2, I4]
  T300: [I2, I3]
  T400: [I1, I2, I4]
  T500: [I1, I3]
  T600: [I2, I3]
  T700: [I1, I3]
  T800: [I1, I2, I3, I5]
  T900: [I1, I2, I3]
