"""Each algorithm's work, told as sections of tables, notes and figures."""
