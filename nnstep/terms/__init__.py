"""Numbers that remember how they were made, so that one calculation gives formula, working and value."""
