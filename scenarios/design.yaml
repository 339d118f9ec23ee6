algorithm: design
title: {en: Designing threshold units, zh: 设计阈值神经元}
about:
  en: The unit must fire on five of the eight rows. Which weights make it do so?
  zh: 八行中有五行要求神经元兴奋，权值应当怎样取？

function: (x1 and x2) or not x3
