"""From files to checked scenarios: YAML, keys, data tables."""
