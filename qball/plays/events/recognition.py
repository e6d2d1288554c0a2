"""Run every rule over possessions that are given as plain arrays."""

from dataclasses import dataclass, replace

import numpy as np

from qball.plays.events.coverages import as_covered
from qball.plays.events.finds import Finds
from qball.plays.events.floor import Floor
from qball.plays.events.guarding import find_helpers, find_matchups
from qball.plays.events.hand_offs import find_hand_offs
from qball.plays.events.on_ball import find_drives, find_isolations, find_post_ups
from qball.plays.events.runs import find_cuts, find_transitions
from qball.plays.events.screens import (
    apart_from_hand_offs,
    at_closest_approach,
    find_ball_screens,
    find_off_ball_screens,
)


@dataclass(frozen=True)
class Recognised:
    """What was found in n frames. A defender is his slot, 0 to 4."""

    defenders: np.ndarray  # (n, 5) int8: each attacker's man
    helper: np.ndarray  # (n,) int8: who has left his man to help on the ball, or NOBODY
    events: Finds  # in order of their key moments
    seconds: np.ndarray  # (events,) each key moment, which may lie between two frames


def recognise(
    seconds: np.ndarray,
    offense: np.ndarray,
    defense: np.ndarray,
    ball: np.ndarray,
    handler: np.ndarray,
    part: np.ndarray | None = None,
) -> Recognised:
    """The matchups and events of a possession of n frames, at any rate, that attacks `court.RIM`.

    `seconds` (n,) rises; `offense` and `defense` are (n, 5, 2) feet; `ball` is (n, 2 or 3); `handler` (n,)
    is a slot, or NOBODY while the ball is in the air. The possession ends at its last frame with a handler.
    For many at once, which is far faster, lay them end to end and number each one's frames in `part` (n,).
    """
    part = np.zeros(len(seconds), np.intp) if part is None else part
    floor = Floor.of(np.asarray(seconds, np.float64), offense, defense, ball, handler, part)
    men = find_matchups(floor)
    hand_offs = find_hand_offs(floor, men)
    ball_screens = find_ball_screens(floor, men)
    men = as_covered(floor, men, ball_screens)
    ball_screens = at_closest_approach(floor, ball_screens)
    helpers = find_helpers(floor, men)
    off_ball_screens = apart_from_hand_offs(floor, find_off_ball_screens(floor, men), hand_offs)
    drives = find_drives(floor, men, helpers)
    post_ups = find_post_ups(floor, men, helpers, drives)
    finds = Finds.join(
        [find_transitions(floor, men), off_ball_screens, hand_offs, ball_screens, drives, post_ups]
    )
    # An isolation or a cut is what is not part of one of those.
    finds = Finds.join([finds, find_isolations(floor, men, helpers, finds), find_cuts(floor, men, finds)])
    finds = finds[np.argsort(finds.frame, kind="stable")]
    # The rules count in steps, and callers in their own frames.
    frames = {name: floor.frame[getattr(finds, name)] for name in ("frame", "start_frame", "end_frame")}
    return Recognised(
        defenders=men[floor.step_of].astype(np.int8),
        helper=helpers[floor.step_of].astype(np.int8),
        events=replace(finds, **frames),
        seconds=floor.seconds[finds.frame],
    )
