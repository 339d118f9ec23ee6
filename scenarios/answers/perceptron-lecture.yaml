# The figures that the perceptron lecture prints. Proof-read them with:
#   nnstep check perceptron perceptron-lecture
net@1: 3
o@1: 1
r@1: 0

net@2: 0.75
o@2: 1
r@2: -1
W(2): (0.9, -0.95, 0.2, 0.65)

net@3: 0
o@3: 0
r@3: 0

net@4: -0.175
o@4: 0
r@4: 1
W(4): (0.9, -0.85, 0.1, 0.8)

net@5: 0.25
o@5: 1
r@5: 0

# The verification, and the weights that the lecture names as final.
net@final: (2.75, -0.075, 0.25)
o@final: (1, 0, 1)
w@final: (0.9, -0.95, 0.2, 0.65)
