algorithm: design
title: {en: A McCulloch–Pitts design, zh: M-P 模型的设计}
about:
  en: One input excites the unit, and the other inhibits it.
  zh: 一个输入使神经元兴奋，另一个起抑制作用。

function: x1 and not x2     # Or the gate alone: and not.
