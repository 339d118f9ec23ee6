"""What every other folder builds on: numbers, maths, words in two languages, errors and files."""
