"""Apriori from half-way: from one level's frequent sets, or from given counts."""
