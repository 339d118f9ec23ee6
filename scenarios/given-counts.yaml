# An exercise that starts from counts. Copy it with:  nnstep new given-counts mine.yaml
algorithm: apriori
title: {en: "Closed sets, maximal sets and rules from given counts", zh: 由支持度计数求闭项集、极大项集和规则}
about:
  en: The counting has been done. What is left is to choose the frequent sets, to mark them, and to derive the rules.
  zh: 各项集的计数已经给出。剩下的是找出频繁项集、闭频繁项集和极大频繁项集，并产生规则。

total: 10             # The number of baskets.
min_support: 30%      # Leave it out if every listed set is frequent.
min_confidence: 75%
closed: true
maximal: true

counts:               # A set of several items goes in quotes.
  A: 6
  B: 7
  C: 4
  D: 2
  "A, B": 5
  "A, C": 3
  "B, C": 4
  "A, B, C": 3
