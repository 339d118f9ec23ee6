# Same-level mining with a threshold for each level. Try:  nnstep run reduced-support --set filter=none
algorithm: apriori
title: {en: "Reduced support, level by level", zh: 逐层递减的最小支持度}
about:
  en: >-
    An item's digits are its category, its kind and its brand, so 11* is the parent of 111. Deeper items are
    rarer, so the deeper levels get a lower threshold. An item whose parent is not frequent is not examined.
  zh: "项的三位数字依次表示大类、小类和品牌，例如 11* 是 111 的父项。层次越深的项越少见，所以较深的层使用较低的阈值；\
    父项不频繁的项不再考察。"
source: {en: after Han and Fu (1995), zh: 据 Han 和 Fu（1995）}

min_count: [4, 3, 3]  # One for each level, top first.
levels: same          # Each level by itself. The default, cross, mixes them.
filter: parent        # Or none; or parent-itemset, which examines a set only if its parents' set is frequent.

hierarchy:
  1**: [11*, 12*]
  2**: [21*, 22*]
  3**: [32*]
  4**: [41*]
  5**: [52*]
  7**: [71*]
  11*: ["111", "112"]
  12*: ["121", "122"]
  21*: ["211"]
  22*: ["221", "222"]
  32*: ["323"]
  41*: ["411", "413"]
  52*: ["524"]
  71*: ["713"]

baskets:
  - ["111", "121", "211", "221"]
  - ["111", "211", "222", "323"]
  - ["112", "122", "221", "411"]
  - ["111", "121"]
  - ["111", "122", "211", "221", "413"]
  - ["211", "323", "524"]
  - ["323", "411", "524", "713"]
