"""Who has the ball, passes, shots, possessions and rewards."""

LABELS_VERSION = 4  # raise it whenever the same game would be labelled differently
