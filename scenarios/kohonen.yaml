algorithm: som
title: {en: Four vectors in two clusters, zh: 把四个向量聚成两类}
about:
  en: Two units compete, and only the winner moves. Which vectors end up together?
  zh: 两个神经元相互竞争，只有获胜者调整权值。哪些向量会聚为一类？
source: {en: After Fausett, zh: 据 Fausett}

learning_rate: 0.6
decay: 0.5                  # η is halved after each epoch.
epochs: 2
weights:
  - [0.2, 0.6, 0.5, 0.9]
  - [0.8, 0.4, 0.7, 0.3]
samples:
  - x: [1, 1, 0, 0]
  - x: [0, 0, 0, 1]
  - x: [1, 0, 0, 0]
  - x: [0, 0, 1, 1]
