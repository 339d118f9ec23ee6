algorithm: lvq
title: {en: Learning vector quantisation, zh: 学习向量量化}
about:
  en: Three units stand for two classes. Which winners are drawn to their sample, and which are pushed away?
  zh: 三个神经元代表两个类别。哪些获胜神经元向样本靠近，哪些被推开？

learning_rate: 0.5
weights:                    # A row a unit.
  - [1, 1]
  - [4, 2]
  - [2, 5]
classes: [1, 2, 1]          # One a unit.
samples:
  - {x: [2, 0], d: 1}
  - {x: [3, 4], d: 2}
  - {x: [5, 4], d: 2}
predict:                    # Inputs to classify after training.
  - [3, 3]
