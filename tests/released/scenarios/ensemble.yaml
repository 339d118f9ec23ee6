algorithm: ensemble
title: {en: Three units vote, zh: 三个单元投票}
about:
  en: Each member gets some sample of AND wrong, but never the same one, so the vote gets them all right.
  zh: 每个成员都会把逻辑“与”的某些样本判错，但错的各不相同，所以投票的结果全部正确。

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
