# What goes with milk? · variant-01
# Write each answer after its colon and a space. Any may be left empty. Then run `nnstep check`.
# Write itemsets as [[A, B], [A, C]], no itemsets as [], and rules as [A => B, "A, B => C"].
# Put quotes round an item that holds a comma or a bracket: [["age=[20,30)", B], [B, C]].
# Leave the next line as it is: it says which exercise this is.
scenario: "keys/variant-01/scenario.yaml#5fe2e526"

# Step 1
count(bread): 4
support(bread): 0.5
count(ice cream): 6
support(ice cream): 0.75
count(coffee): 4
support(coffee): 0.5
count(chocolate): 1
support(chocolate): 0.125
count(jam): 5
support(jam): 0.625
count(milk): 4
support(milk): 0.5
count(grapes): 1
support(grapes): 0.125
count(banana): 1
support(banana): 0.125
L1: "{bread}, {ice cream}, {coffee}, {jam}, {milk}"

# Step 2
C2: "{bread, ice cream}, {bread, coffee}, {bread, jam}, {bread, milk}, {ice cream, coffee}, {ice cream, jam}, {ice cream, milk}, {coffee, jam}, {coffee, milk}, {jam, milk}"
L2: "{bread, coffee}, {ice cream, coffee}, {ice cream, jam}, {ice cream, milk}, {jam, milk}"

# Step 3
C3: "{ice cream, jam, milk}"
L3: "{ice cream, jam, milk}"

# Step 4
C4: "none"
L4: "none"

# Step 5
rules: "milk ⇒ ice cream; jam, milk ⇒ ice cream; jam ⇒ ice cream; bread ⇒ coffee; coffee ⇒ bread; milk ⇒ ice cream, jam; ice cream, jam ⇒ milk; milk ⇒ jam; ice cream, milk ⇒ jam; coffee ⇒ ice cream; ice cream ⇒ milk; ice cream ⇒ jam; jam ⇒ milk; jam ⇒ ice cream, milk"
