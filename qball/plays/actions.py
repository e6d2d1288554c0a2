"""How each touch ended: in a pass, in the possession's ending, or in neither, as with a fumble."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from qball.game import NOBODY
from qball.plays.ball import AT_RIM_FEET, Ball, dot
from qball.plays.endings import Ending
from qball.plays.possessions import Possession
from qball.plays.throw_ins import ThrowIns
from qball.plays.touches import Touches

_LONGEST_PASS_SECONDS = 3.0  # longer is a loose ball that a teammate picked up
_AIM_SECONDS = 0.4  # a pass's direction is measured this early, before any deflection
# A ball that never arrived was a pass if it flew this far, this straight towards a teammate.
_THROWN_FEET, _THROWN_COSINE = 8.0, 0.9
_SHOT_SECONDS = 1.6  # a lob is caught sooner than a shot comes off the rim


@dataclass(frozen=True)
class Action:
    possession_id: int
    touch: int
    name: str  # as `action` in `Plays.actions`
    arrival_frame: int
    receiver: int = NOBODY  # a slot
    completed: bool = True
    ending: Ending | None = None
    inbounder: int = NOBODY  # the holder who threw an untracked throw-in; `touch` is then its catch


def find_actions(
    ball: Ball, touches: Touches, throw_ins: ThrowIns, possessions: list[Possession]
) -> list[Action]:
    """In order of play."""
    actions: list[Action] = []
    for possession_id, possession in enumerate(possessions):
        rows = possession.touches
        trips = {trip.frame: trip for trip in possession.ending.earlier_trips if trip.found}
        for row, following in zip_longest(rows, rows[1:]):
            if (passer := int(throw_ins.unseen_passer[row])) != NOBODY:
                catch = max(touches.first[row], throw_ins.resumed[row])
                actions.append(
                    Action(possession_id, row, "pass", catch, touches.holder[row] % 5, inbounder=passer)
                )
            if trip := trips.get(int(touches.last[row])):
                actions += _last_actions(ball, touches, possession_id, row, trip)
            elif following is not None:
                actions += _pass(ball, touches, possession_id, row, following)
        actions += _last_actions(ball, touches, possession_id, rows[-1], possession.ending)
    return actions


def _pass(ball: Ball, touches: Touches, possession_id: int, row: int, following: int) -> Iterator[Action]:
    """The pass, if there is one, between two touches of the same team."""
    if touches.cut_short[row]:
        return
    catch = touches.first[following]
    seconds = touches.caught[following] - touches.released[row]
    at_rim = touches.rim_miss[row] < AT_RIM_FEET
    unbroken = catch <= ball.stretch_last[touches.last[row]]
    if unbroken and seconds < _LONGEST_PASS_SECONDS:
        if touches.holder[following] != touches.holder[row] and not (at_rim and seconds > _SHOT_SECONDS):
            yield Action(possession_id, row, "pass", catch, touches.holder[following] % 5)
    elif not at_rim:
        target, thrown = _likeliest_target(ball, touches, row)
        if thrown:  # and knocked out of bounds, or lost from sight
            yield Action(possession_id, row, "pass", touches.flight_end[row], target, completed=False)


def _last_actions(
    ball: Ball, touches: Touches, possession_id: int, row: int, ending: Ending
) -> Iterator[Action]:
    """The ending, after the pass that caused it if it is an interception."""
    if not ending.found:
        return
    arrival = int(touches.flight_end[row])
    if ending.kind == "turnover":
        target, thrown = _likeliest_target(ball, touches, row)
        passer = ball.tracking.player_ids[touches.last[row]].ravel()[touches.holder[row]] == ending.player_id
        if passer and (ending.detail == "bad_pass" or (thrown and ending.event_number is None)):
            yield Action(possession_id, row, "pass", arrival, target, completed=False)
    elif touches.rim_miss[row] < AT_RIM_FEET:
        release = touches.last[row]
        arrival = min(
            arrival, int(release + 1 + np.argmax(ball.rim_miss[release : arrival + 1] < AT_RIM_FEET))
        )
    name = ending.detail if ending.is_shot else {"foul": "shooting_foul", "turnover": "turnover"}[ending.kind]
    yield Action(possession_id, row, name, arrival, ending=ending)


def _likeliest_target(ball: Ball, touches: Touches, row: int) -> tuple[int, bool]:
    """The slot of the teammate most in line with the ball, and whether it really flew towards him."""
    release, (side, slot) = touches.last[row], divmod(touches.holder[row], 5)
    end = touches.flight_end[row]
    aimed = min(release + ball.frames_in(_AIM_SECONDS), end)
    line = ball.spot[aimed] - ball.spot[release]
    lanes = ball.players[aimed, 5 * side : 5 * side + 5] - ball.spot[release]
    cosines = dot(lanes, line) / np.maximum(np.abs(lanes) * abs(line), 1e-6)
    cosines[slot] = -np.inf
    far = abs(ball.spot[end] - ball.players[end, touches.holder[row]]) > _THROWN_FEET
    return int(cosines.argmax()), bool(far and cosines.max() > _THROWN_COSINE)
