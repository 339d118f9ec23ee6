# Copy this file with `nnstep new perceptron --example`, change any number, and run it again.
# The printed lecture slips twice. It states η = 1, though every figure in it needs 0.1. And it names
# (0.9, −0.95, 0.2, 0.65) as the final weights, which are those after step 2.
# See both with:  nnstep check perceptron perceptron-lecture
algorithm: perceptron
title: {en: The discrete perceptron rule, zh: 离散感知器学习规则}

learning_rate: 0.1          # η. A number means what you type: 0.1, 1/3 and 1e-3 are exact.
weights: [1, -1, 0, 0.5]    # The starting weights. Left out, they are zeros.
threshold: 0                # net = w·x − T. Write `bias` for one that is added.
fixed: [threshold]          # T is not learned. Remove this line and it is.
order: repeat               # The same sample again until it is right. Or: cycle, restart.

samples:                    # x is the inputs, and d the target: 0 or 1.
  - {x: [1, -2, 1.5, 0], d: 1}
  - {x: [1, -0.5, -2, -1.5], d: 0}
  - {x: [0, 1, -1, 1.5], d: 1}

# The lecture's own symbols. W(k) is the weights after step k. Books that count only the changes
# have `history_counts: changes`.
notation: {activation: sgn, threshold: T, history: W, history_counts: steps}
