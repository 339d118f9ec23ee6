algorithm: perceptron
form: multiclass
learning_rate: 1
bias: 0
samples:
  - {x: [0, 0], d: 1}
  - {x: [1, 1], d: 2}
  - {x: [-1, 1], d: 3}
