# Copy this file with `nnstep new backprop`, change any number, and run it again.
algorithm: backprop
title: {en: One step of back-propagation, zh: 误差反向传播（BP）算法的一步}
about:
  en: >-
    One sample goes forward through a 3-2-1 network, its error comes back, and every weight changes.
    Values are rounded as by hand, which gives the lecture's Err6 = 0.1311; at full precision it is 0.1312.
    The printed lecture slips once: its working for w14 has −0.00087 for −0.0087.
  zh: 一个样本在 3-2-1 网络中正向传播，误差再反向传播，随后更新全部权值。这里仿照手算逐步四舍五入，所以得到与讲义相同的 Err6 = 0.1311；按全精度计算则为 0.1312。讲义中有一处笔误：w14 的算式把 −0.0087 写成了 −0.00087。
source: {en: after Han and Kamber, zh: 改编自 Han 与 Kamber 的教材}

learning_rate: 0.9
notation: {preset: han-kamber, rate: η}   # I, O, Err and θ, with units numbered straight through.

# Round each value and go on with the rounded one. Remove this line for full precision.
round: {net: 3, output: 3, signal: 4, weight: 3}

layers:                     # Hidden layers first. Each row of weights belongs to one unit.
  - weights:
      - [0.2, 0.4, -0.5]    # w14, w24, w34
      - [-0.3, 0.1, 0.2]    # w15, w25, w35
    bias: [-0.4, 0.2]       # θ4, θ5. A bias is added; a `threshold` would be subtracted.
  - weights:
      - [-0.3, -0.2]        # w46, w56
    bias: [0.1]             # θ6

samples:                    # Add more, and `epochs: 100`, to go on training.
  - {x: [1, 0, 1], d: 1}
