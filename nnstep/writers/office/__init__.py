"""What Word and PowerPoint files share: measuring text, fitting tables, and the package they come in."""
