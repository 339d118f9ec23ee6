# A small Apriori scenario to edit. Copy it with:  nnstep new apriori mine.yaml --example
algorithm: apriori
title: {en: Apriori on four baskets, zh: 四个事务上的 Apriori}
about:
  en: The classic four baskets, with five items among them.
  zh: 经典的例子：四个事务，五个项。
source: {en: after Agrawal and Srikant (1994), zh: 据 Agrawal 和 Srikant（1994）}

min_support: 50%      # A share; or a count, from 2 up. For a count of 1, write min_count: 1.
min_confidence: 70%   # Leave it out for the itemsets alone.

baskets:              # An id, then the items, with commas between them.
  T1: A, C, D
  T2: B, C, E
  T3: A, B, C, E
  T4: B, E

# In place of `baskets`, read a file:
# data: {file: till.csv, layout: pairs, id: Transaction, item: Item}

# More to ask for:
# min_lift: 1
# measures: [leverage, conviction, kulczynski, cosine]
# closed: true
# maximal: true
# focus: B
