"""What the writers that typeset maths share: TeX's spelling, widths, and where a line may break."""
