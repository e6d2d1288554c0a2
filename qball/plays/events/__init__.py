"""Who guards whom, and the actions of a possession, found by rules: see docs/events.md.

`recognise` takes plain arrays, so real games, simulated runs and drawn plays share one set of rules.
"""

from qball.plays.events.finds import COVERAGES, EVENTS, SCREENER_COVERAGES, SCREENER_MOVES, Finds
from qball.plays.events.recognition import Recognised, recognise

__all__ = ["COVERAGES", "EVENTS", "SCREENER_COVERAGES", "SCREENER_MOVES", "Finds", "Recognised", "recognise"]
