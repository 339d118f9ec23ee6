algorithm: som
title: {en: Winner takes all on the unit circle, zh: 单位圆上的胜者为王学习规则}
about:
  en: With every vector at length 1, the greatest dot product is the smallest angle.
  zh: 向量都归一化之后，内积最大就是夹角最小。

learning_rate: 0.5
winner: dot                 # The greatest w·x wins.
normalize: true             # Inputs and weights are kept at length 1.
weights:                    # A row a unit.
  - [2, 0]
  - [-1, 1]
samples:
  - x: [4, 3]
  - x: [-4, -3]
  - x: [3, -4]
