algorithm: ensemble
title: {en: Three units vote, zh: 三个单元投票}
about:
  en: Three units each judge the samples of AND. Can their vote do better than any one of them?
  zh: 三个单元各自判断逻辑“与”的样本。投票的结果能否胜过其中任何一个？

combine: vote               # Or: mean, weighted.
activation: step            # Keys beside `members` are shared. With a learning_rate, members are trained.
members:
  - layers: [{weights: [1, 0], threshold: 0.5}]
  - layers: [{weights: [0, 1], threshold: 0.5}]
  - layers: [{weights: [-1, -1], threshold: -0.5}]
samples:
  - {x: [0, 0], d: 0}
  - {x: [0, 1], d: 0}
  - {x: [1, 0], d: 0}
  - {x: [1, 1], d: 1}
