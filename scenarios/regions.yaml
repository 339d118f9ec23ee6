# Three lines make seven regions, and the output fires in one of them: the triangle.
algorithm: forward
title: {en: The decision regions of a given network, zh: 给定网络的决策区域}

activation: step
layers:
  - weights:                # Each hidden unit draws a line.
      - [1, 0]
      - [0, 1]
      - [-1, -1]
    bias: [0, 0, 3]
  - weights: [[1, 1, 1]]    # The AND of the three.
    bias: [-2.5]
samples:
  - {x: [1, 1]}
  - {x: [3, 2]}
