"""The algorithms themselves. Nothing here prints or reads a file."""
