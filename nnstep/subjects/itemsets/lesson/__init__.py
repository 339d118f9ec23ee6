"""The Apriori lesson: the baskets, each level's join, prune and count, and then the rules."""
