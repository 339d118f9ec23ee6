"""Exam papers: reading one, setting it and its key as pages, and marking it."""
