"""`shapes`: the size, the parameters and the multiplications of each layer."""
