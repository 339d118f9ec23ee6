algorithm: formula
title: {en: Softmax with cross-entropy, zh: Softmax 与交叉熵}
about:
  en: >-
    Softmax turns three scores z into probabilities p, and the loss is small when the right class, which y marks, gets
    a large one. Every probability depends on every score. At the end, compare the gradient with p − y.
  zh: Softmax 把三个得分 z 变成概率 p；y 标出正确的类别，它的概率越大，损失越小。每个概率都与所有得分有关。算完之后，请把梯度与 p − y 比较一下。

given:
  z: [2, 1, -0.5]
  y: [0, 1, 0]              # 1 for the right class.
compute:
  p: softmax(z)
  L: -sum(y*ln(p))
gradients: [z]
