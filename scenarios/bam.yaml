algorithm: bam
title: {en: Recall in a bidirectional associative memory, zh: 双向联想记忆}
about:
  en: Two pairs are stored. One probe is a damaged x, and the other is a y. What does each recall?
  zh: 网络存储了两个模式对。一个初始状态是带噪声的 x，另一个是 y，它们各能联想出什么？

pairs:                      # In −1 and 1, or in 0 and 1.
  - {x: [1, -1, 1, -1, 1], y: [1, 1, -1]}
  - {x: [1, 1, 1, -1, -1], y: [1, -1, 1]}
probes:                     # An x, a y or both.
  - x: [-1, -1, 1, -1, 1]
  - y: [1, -1, 1]
