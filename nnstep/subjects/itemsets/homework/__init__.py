"""Variants of an Apriori exercise."""
