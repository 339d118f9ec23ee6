"""One engine for every one-layer rule and every kind of network. Matrices have a column for each sample."""
