"""From files to checked keys and tables."""
