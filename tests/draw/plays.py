"""Drawn plays for the tests: two classics, and any scribble that the board could send."""

from hypothesis import strategies as st
from msgspec.structs import replace

from qball.analysis.drawing.starts import from_set, starting_sets
from qball.drawing import Stroke

CURRY, THOMPSON, BARNES, GREEN, BOGUT = range(5)
NAMES = ["Curry", "Thompson", "Barnes", "Green", "Bogut"]
DRIVE = Stroke("run", CURRY, [(14, 39), (5, 36), (3, 31)])
BACK_SCREEN, FLARE = Stroke("screen", BOGUT, [(12, 7.5)]), Stroke("run", THOMPSON, [(12, 3), (3, 1.5)])
PICK, OFF_THE_PICK = (
    Stroke("screen", BOGUT, [(30, 22.5)]),
    Stroke("run", CURRY, [(33, 20), (27, 14), (22, 13)]),
)
ROLL = Stroke("run", BOGUT, [(7, 23)])


def drawn(start, *steps, shot=True):
    return replace(from_set(start), steps=list(steps), shot=shot)


HAMMER = drawn("four_out", [DRIVE, BACK_SCREEN, FLARE, Stroke("pass", THOMPSON)])
PICK_AND_ROLL = drawn("spread", [PICK, OFF_THE_PICK, ROLL, Stroke("pass", BOGUT)])

_slots = st.integers(0, 4)
_spots = st.tuples(st.integers(0, 46).map(float), st.integers(0, 50).map(float))
_strokes = st.one_of(
    st.builds(Stroke, st.sampled_from(["run", "screen"]), _slots, st.lists(_spots, min_size=1, max_size=2)),
    st.builds(Stroke, st.sampled_from(["pass", "hand_off"]), _slots),
)
scribbles = st.builds(
    lambda start, steps, shot: drawn(start, *steps, shot=shot),
    st.sampled_from(list(starting_sets())),
    st.lists(st.lists(_strokes, min_size=1, max_size=5), min_size=1, max_size=3),
    st.booleans(),
)
