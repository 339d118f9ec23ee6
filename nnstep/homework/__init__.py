"""Exercise variants that are fit to set, with their sheets and keys."""
