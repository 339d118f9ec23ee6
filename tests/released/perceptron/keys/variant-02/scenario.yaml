algorithm: perceptron
title: {en: The discrete perceptron rule · variant-02, zh: 离散感知器学习规则 · variant-02}
language: en
learning_rate: 0.1
fixed: [threshold]
order: repeat
notation: {activation: sgn, threshold: T, history: W}
weights: [0, -1, 1, 0]
threshold: 0
samples:
- {x: [-0.5, 2, 1.5, 1.5], d: 1}
- {x: [-2, -1, 0, -2], d: 0}
- {x: [-1, -1.5, 0, -2], d: 1}
