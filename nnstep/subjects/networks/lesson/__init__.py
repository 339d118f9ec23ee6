"""The lessons of one-layer rules and networks."""
