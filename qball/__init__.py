"""Q-Ball: what a ball handler is likely to do, and what each choice is worth."""
