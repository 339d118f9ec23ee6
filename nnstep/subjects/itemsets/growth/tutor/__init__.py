"""Marking the order, the trees, the bases and the patterns."""
