algorithm: formula
title: {en: Gradient descent on a function, zh: 用梯度下降求函数的最小值}
about:
  en: >-
    The slope says which way is uphill, so each step goes the other way, by η times the slope. Why do the steps
    shrink, though η stays the same?
  zh: 导数指向函数增大的方向，所以每一步都朝相反的方向移动，步长是 η 乘导数。η 始终不变，步长为什么会越来越小？

given: {p: 6}
compute:
  f: (2*p + 3)^2
learn: [p]
learning_rate: 0.1          # Try 0.125, 0.25 and 0.3; or add optimizer: adam.
epochs: 3
