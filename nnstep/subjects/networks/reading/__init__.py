"""Scenarios of one-layer rules, networks and ensembles: their keys, and the model that those describe."""
