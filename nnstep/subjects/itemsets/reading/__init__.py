"""Apriori's input: its keys, and baskets, records and hierarchies from the scenario or from files."""
