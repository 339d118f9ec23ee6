algorithm: design
title: {en: A design from a table of −1 and 1, zh: 由双极性真值表设计神经元}
about:
  en: The output follows the majority of three inputs.
  zh: 输出服从三个输入中的多数。

fires: above-threshold      # A unit fires when net > θ.
samples:
  - {x: [-1, -1, -1], d: -1}
  - {x: [-1, -1, 1], d: -1}
  - {x: [-1, 1, -1], d: -1}
  - {x: [-1, 1, 1], d: 1}
  - {x: [1, -1, -1], d: -1}
  - {x: [1, -1, 1], d: 1}
  - {x: [1, 1, -1], d: 1}
  - {x: [1, 1, 1], d: 1}
