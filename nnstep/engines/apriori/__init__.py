"""Apriori (Agrawal and Srikant, 1994), with hierarchies (1995). Items are numbers, in the join's order."""
