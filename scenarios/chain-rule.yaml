algorithm: backprop
title: {en: Each gradient by the chain rule, zh: 用链式法则求每个梯度}

chain: true                 # Shows the factors. Add a `learning_rate` to go on to the new weights.
delta: gradient
layers:
  - weights: [[0.5, -0.3]]
    bias: [0.2]
  - weights: [[0.8]]
    bias: [-0.1]
samples:
  - {x: [1, 2], d: 1}
