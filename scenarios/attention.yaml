algorithm: formula
title: {en: Self-attention, zh: 自注意力}
about:
  en: >-
    Two tokens, one a row of X, each make a query, a key and a value. A score in S says how well one token's query
    meets another's key, and is scaled by the keys' length d. Softmax turns each row of scores into weights, and a
    token's output is the weighted mean of the values.
  zh: X 的每一行是一个词元，各自生成查询、键和值。S 中的得分表示一个词元的查询与另一个词元的键有多匹配，并按键的维数 d 缩放。Softmax 把每行得分变成权重，词元的输出就是各个值的加权平均。

given:
  X: [[1, 0, 1], [0, 2, 1]]
  W_Q: [[1, 0], [0, 1], [1, -1]]
  W_K: [[0, 1], [1, 0], [-1, 1]]
  W_V: [[1, 2], [0, 1], [2, 0]]
  d: 2
compute:
  Q: X @ W_Q
  K: X @ W_K
  V: X @ W_V
  S: Q @ K.T/sqrt(d)
  A: softmax(S)             # Along each row.
  Z: A @ V
