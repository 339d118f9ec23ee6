# The discrete perceptron rule · variant-01
# Write each answer after its colon and a space. Any may be left empty. Then run `nnstep check`.
# Leave the next line as it is: it says which exercise this is.
scenario: "keys/variant-01/scenario.yaml#601db94f"

# Step 1
net@1: -0.5
o@1: 0
r@1: 1
Δw1@1: -0.2
Δw2@1: 0.1
Δw3@1: 0.2
Δw4@1: -0.2
w1@1: -0.7
w2@1: -0.4
w3@1: -0.3
w4@1: -0.2

# Step 2
net@2: 0.8
o@2: 1
r@2: 0
Δw1@2: 0
Δw2@2: 0
Δw3@2: 0
Δw4@2: 0
w1@2: -0.7
w2@2: -0.4
w3@2: -0.3
w4@2: -0.2

# Step 3
net@3: -2.35
o@3: 0
r@3: 0
Δw1@3: 0
Δw2@3: 0
Δw3@3: 0
Δw4@3: 0
w1@3: -0.7
w2@3: -0.4
w3@3: -0.3
w4@3: -0.2

# Step 4
net@4: -0.6
o@4: 0
r@4: 1
Δw1@4: 0.2
Δw2@4: -0.1
Δw3@4: -0.1
Δw4@4: -0.05
w1@4: -0.5
w2@4: -0.5
w3@4: -0.4
w4@4: -0.25

# Step 5
net@5: 0.025
o@5: 1
r@5: 0
Δw1@5: 0
Δw2@5: 0
Δw3@5: 0
Δw4@5: 0
w1@5: -0.5
w2@5: -0.5
w3@5: -0.4
w4@5: -0.25

# Result
w1@final: -0.5
w2@final: -0.5
w3@final: -0.4
w4@final: -0.25
