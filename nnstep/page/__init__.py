"""What a lesson is made of. Lessons build these; writers draw them and know no algorithm."""
