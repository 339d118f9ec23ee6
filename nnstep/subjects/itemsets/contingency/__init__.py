"""Two items in a contingency table: χ², lift and the null-invariant measures."""
