"""Variants of a rule or a network."""
