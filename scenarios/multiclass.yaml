# Three classes with a sample each. At the first step every net is 0, so both other classes are punished.
algorithm: perceptron
title: {en: A perceptron for three classes, zh: 三类问题的感知器}

form: multiclass            # A row of weights for each class; the largest net wins.
learning_rate: 1
bias: 0
samples:                    # d is the class, from 1.
  - {x: [0, 0], d: 1}
  - {x: [1, 1], d: 2}
  - {x: [-1, 1], d: 3}
