"""What marking, the quiz and what-if need to know of networks."""
