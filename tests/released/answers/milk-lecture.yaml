# The figures that the Apriori lecture prints. Proof-read them with:
#   nnstep check milk milk-lecture
count(ice cream): 3
count(coffee): 4
count(jam): 4
count(milk): 5
count(bread): 7
L1: [ice cream, coffee, jam, milk, bread]

count(bread, coffee): 3
count(bread, ice cream): 3
count(bread, milk): 4
count(bread, jam): 4
L2: [[bread, coffee], [bread, ice cream], [bread, milk], [bread, jam]]

count(bread, jam, milk): 3
L3: [[bread, jam, milk]]
