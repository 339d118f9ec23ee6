algorithm: formula
title: {en: Batch normalisation, zh: 批量归一化}
about:
  en: >-
    A batch has three samples, one a row, with two features on different scales. Each feature is brought to mean 0
    and variance 1 over the batch. The learned γ and β then give it a new scale and centre, and ε guards against a
    variance of 0.
  zh: 一个批量有三个样本，每行一个，两个特征的尺度相差很大。先把每个特征在批量内化为均值 0、方差 1，再用可学习的 γ 和 β 缩放和平移。ε 用来防止方差为 0。

given:
  X: [[1, 20], [2, 50], [6, 20]]
  gamma: [2, 0.5]
  beta: [1, -1]
  eps: 0.00001
compute:
  mu: mean(X, axis=0)       # Down each column.
  v: var(X, axis=0)
  X_hat: (X - mu)/sqrt(v + eps)
  Y: gamma*X_hat + beta
