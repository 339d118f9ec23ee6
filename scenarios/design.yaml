algorithm: design
title: {en: Designing threshold units, zh: 设计阈值神经元}
about:
  en: The unit must fire on five of the eight rows. Which weights make it do so?
  zh: 八行中有五行要求神经元兴奋，权值应当怎样取？

function: (x1 AND x2) OR NOT x3
states: binary              # False is 0. With bipolar it is −1.
fires: at-threshold         # net ≥ θ. With above-threshold it is net > θ.
