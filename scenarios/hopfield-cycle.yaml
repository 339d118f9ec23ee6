algorithm: hopfield
title: {en: Stable patterns and a cycle, zh: 稳定状态与极限环}
about:
  en: Which of three patterns are stable? And what happens when all the units update at once?
  zh: 三个记忆模式中哪些是稳定状态？所有神经元同时更新时又会怎样？

patterns:
  - [1, -1, 1, -1]
  - [-1, 1, -1, 1]
  - [1, 1, -1, -1]
probes:
  - [1, -1, -1, -1]
update: synchronous         # Try asynchronous.
stability: true             # Test each pattern, line by line.
