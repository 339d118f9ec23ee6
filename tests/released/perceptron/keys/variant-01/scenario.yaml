algorithm: perceptron
title: {en: The discrete perceptron rule · variant-01, zh: 离散感知器学习规则 · variant-01}
language: en
learning_rate: 0.1
fixed: [threshold]
order: repeat
notation: {activation: sgn, threshold: T, history: W}
weights: [-0.5, -0.5, -0.5, 0]
threshold: 0
samples:
- {x: [-2, 1, 2, -2], d: 1}
- {x: [1.5, 1, 2, 1.5], d: 0}
- {x: [2, -1, -1, -0.5], d: 1}
