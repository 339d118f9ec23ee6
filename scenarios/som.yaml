algorithm: som
title: {en: A self-organising map in a line, zh: 一维自组织特征映射}
about:
  en: Four units lie in a line. Each winner draws its neighbours along, so units that are next to each other end up alike.
  zh: 四个神经元排成一行。获胜神经元带着相邻的神经元一起调整，所以位置相邻的神经元，权向量也会相近。

learning_rate: 0.5
radius: 1                   # With 0, only the winner moves.
weights:                    # A row a unit.
  - [0.2, 0.6]
  - [0.4, 0.2]
  - [0.6, 0.8]
  - [0.8, 0.4]
samples:
  - x: [0, 0.8]
  - x: [1, 0.2]
  - x: [0.2, 0]
