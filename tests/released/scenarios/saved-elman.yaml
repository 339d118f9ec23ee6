# Trained weights. Run this file to go on training; any momentum starts again from 0.
# To predict only, set `epochs: 0` and list the inputs under `predict`.
algorithm: backprop
title: {en: A sequence that needs a memory, zh: 需要记忆的序列}
network: elman
layers:
- weights:
  - [-3.338670413520213, 8.795783153363077, 10.671335654747052, -1.083427529064868]
  - [-4.4720757894092165, 1.799437492356567, -1.4636532191168719, -2.1128817891393865]
  - [-3.7449643076424057, 6.056490536423067, -5.733102038144249, 2.7151640396294434]
  bias: [-3.4930981276050317, 0.07202298544591476, 0.5675508299840692]
- weights:
  - [-9.708299883698931, 4.065485755927699, 9.144611476273932]
  bias: [-3.8494952586447218]
learning_rate: 1
epochs: 2
until_loss: 0.01
samples:
- {x: [1], d: 0}
- {x: [0], d: 1}
- {x: [0], d: 0}
- {x: [1], d: 0}
- {x: [1], d: 1}
- {x: [1], d: 1}
- {x: [0], d: 1}
- {x: [1], d: 0}
- {x: [0], d: 1}
- {x: [0], d: 0}
