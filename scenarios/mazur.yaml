# The widely copied error after this step, 0.291027924, comes out only if the error is sent back through
# weights that are already updated. See it with:  nnstep run mazur --set slip=updated-weights
algorithm: backprop
title: {en: "Two outputs, with fixed biases", zh: 两个输出、偏置固定的 BP 算法}
source: {en: after Matt Mazur, zh: 改编自 Matt Mazur 的例题}

digits: 9                   # Decimals shown. It never changes a result.
delta: gradient             # δ = ∂E/∂net, and it is subtracted.
fixed: [bias]
learning_rate: 0.5
layers:
  - weights:
      - [0.15, 0.2]
      - [0.25, 0.3]
    bias: 0.35              # One number serves every unit.
  - weights:
      - [0.4, 0.45]
      - [0.5, 0.55]
    bias: 0.6
samples:
  - {x: [0.05, 0.1], d: [0.01, 0.99]}
