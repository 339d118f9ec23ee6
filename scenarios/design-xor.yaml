algorithm: design
title: {en: 'Is one unit enough?', zh: 单个神经元够用吗}
about:
  en: The four inequalities contradict, so two hidden units each take one of the rows that must fire.
  zh: 四个不等式相互矛盾，于是用两个隐层神经元，各负责一个应当兴奋的行。

function: x1 xor x2         # Try xnor, or x1 xor x2 xor x3.
