"""A game's labels. Each term is defined once: see `touches`, `releases`, `choices` and `beat`."""

LABELS_VERSION = 7  # raise it whenever the same game would be labelled differently
