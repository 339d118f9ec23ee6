# Copy this file with `nnstep new backprop --example`, change any number, and run it again.
# The printed lecture slips once: its working for w14 has −0.00087 for −0.0087.
# See it with:  nnstep check backprop backprop-lecture
algorithm: backprop
title: {en: One step of back-propagation, zh: 误差反向传播（BP）算法的一步}
source: {en: after Han and Kamber, zh: 改编自 Han 与 Kamber 的教材}

learning_rate: 0.9
notation: {preset: han-kamber, rate: η}   # I, O, Err and θ, with units numbered straight through.

# Round each value and go on with the rounded one. That gives the lecture's Err6 = 0.1311.
# Remove this line for full precision, which gives 0.1312.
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
