# An exercise that starts from one level. Copy it with:  nnstep new join-prune mine.yaml
algorithm: apriori
title: {en: From L3 to C4, zh: 由 L3 产生 C4}
about:
  en: No baskets are given. The join and the prune need only the frequent sets of the level before.
  zh: 本题不给出事务。连接和剪枝只需要上一级的频繁项集。
source: {en: "after Tan, Steinbach and Kumar, Introduction to Data Mining", zh: 据陈封能等《数据挖掘导论》}

frequent:
  - [1, 2, 3]
  - [1, 2, 4]
  - [1, 2, 5]
  - [1, 3, 4]
  - [1, 3, 5]
  - [2, 3, 4]
  - [2, 3, 5]
  - [3, 4, 5]
