"""Several networks that answer together."""
