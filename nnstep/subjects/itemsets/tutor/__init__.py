"""Marking Apriori: its measures, its lists of itemsets and its rules."""
