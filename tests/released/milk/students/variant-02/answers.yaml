# What goes with milk? · variant-02
# Write each answer after its colon and a space. Any may be left empty. Then run `nnstep check`.
# Write itemsets as [[A, B], [A, C]], no itemsets as [], and rules as [A => B, "A, B => C"].
# Put quotes round an item that holds a comma or a bracket: [["age=[20,30)", B], [B, C]].
# Leave the next line as it is: it says which exercise this is.
scenario: "keys/variant-02/scenario.yaml#7ac2f6bc"

# Step 1
count(bread): 6
support(bread): 7.125
count(ice cream): 4
support(ice cream): 0.5
count(coffee): 4
support(coffee): 0.5
count(chocolate): 1
support(chocolate): 0.125
count(jam): 4
support(jam): 0.5
count(milk): 4
support(milk): 0.5
count(grapes): 2
support(grapes): 0.25
count(banana): 1
support(banana): 0.125
L1: "{bread}, {ice cream}, {coffee}, {jam}, {milk}"

# Step 2
C2: "{bread, ice cream}, {bread, coffee}, {bread, jam}, {bread, milk}, {ice cream, coffee}, {ice cream, jam}, {ice cream, milk}, {coffee, jam}, {coffee, milk}, {jam, milk}"
L2: "{bread, ice cream}, {bread, coffee}, {bread, jam}, {bread, milk}, {coffee, jam}"

# Step 3
C3: "{bread, coffee, jam}"
L3: "{bread, coffee, jam}"

# Step 4
C4: "none"
L4: "none"

# Step 5
rules: "bread, coffee ⇒ jam; bread, jam ⇒ coffee; coffee, jam ⇒ bread; coffee ⇒ bread, jam; jam ⇒ bread, coffee; coffee ⇒ jam; jam ⇒ coffee; ice cream ⇒ bread; coffee ⇒ bread; jam ⇒ bread; milk ⇒ bread"
