"""FP-growth as a lesson. Baskets, thresholds, rules and results are those of Apriori."""
