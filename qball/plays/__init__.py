"""Who has the ball, passes, shots, possessions and rewards."""

LABELS_VERSION = 3  # raise it whenever the same game would be labelled differently
