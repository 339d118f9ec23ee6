"""The tutor: marks answers, explains a value, and asks for each in turn."""
