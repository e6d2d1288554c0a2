"""Who has the ball, passes, shots, possessions and rewards."""
