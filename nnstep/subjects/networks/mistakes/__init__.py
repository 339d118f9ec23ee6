"""The mistakes that students make. `check` recognises them, `slip` makes them, and `make` sees that they show."""
