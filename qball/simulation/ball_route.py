"""The passes and the shot that a recorded ball route stands for."""

from __future__ import annotations

from typing import NamedTuple

import msgspec
import numpy as np

from qball import court
from qball.arrays import runs
from qball.game import NOBODY
from qball.league import SPRINT_SPEED
from qball.models.movement import REACH_FEET, ball_handlers
from qball.plays.ball import REACH_HEIGHT
from qball.scene import BEAT_SECONDS
from qball.simulation.paths import beats_in
from qball.simulation.play import BALL, PLAYER_ROUTES, Play

AT_RIM, LOST = 5, 6  # where a release sends the ball, if not to a slot
_FINE_SECONDS = 0.04
_THROWN_SPEED, _STRAIGHT_RADIANS = 18.0, 0.25  # a ball that goes this fast and this straight is in the air
_NEAR_RIM_FEET = 6.0  # between two beats a shot can come and go, so this is generous


class Release(NamedTuple):
    at: float
    to: int
    caught: float = np.nan  # where a recording says


def ball_beats(play: Play) -> np.ndarray:
    """The times of the scene and of every beat that the ball's route reaches."""
    return np.arange(beats_in(play.routes[BALL][-1][0]) + 1) * BEAT_SECONDS


def with_carriers(play: Play) -> Play:
    """The play with a route for each attacker who has none, but must be carrying the ball at some beat."""
    beats, routes = ball_beats(play), dict(play.routes)
    unrouted = [slot for slot in range(5) if PLAYER_ROUTES[slot] not in routes]
    ball, attackers = play.along(BALL, beats), court.spots_of(_attackers(play, beats))
    spots = court.spots_of(ball)
    steps = np.diff(spots, append=spots[-1])
    fast = np.abs(steps) > _THROWN_SPEED * BEAT_SECONDS
    flying = (fast[:-1] | fast[1:]) & (np.abs(np.angle(steps[1:] * steps[:-1].conj())) < _STRAIGHT_RADIANS)
    with_routed = np.abs(np.delete(attackers, unrouted, axis=1) - spots[:, None]) < REACH_FEET
    carried = ~flying & (ball[1:, 2] < REACH_HEIGHT) & ~with_routed[1:].any(axis=1)
    last_seen = {slot: (0.0, attackers[0, slot]) for slot in unrouted}
    carrier, thrown = play.scene.handler, False
    for beat in range(1, len(beats)):
        speeds = {
            slot: abs(spots[beat] - at) / (beats[beat] - when) for slot, (when, at) in last_seen.items()
        }
        able = [slot for slot, speed in speeds.items() if speed <= SPRINT_SPEED]
        thrown |= fast[beat - 1]
        able = [slot for slot in able if not (thrown and slot == carrier)] or able
        if carried[beat - 1] and able:
            if carrier not in able:
                carrier = min(able, key=lambda slot: abs(spots[beat] - last_seen[slot][1]))
            last_seen[carrier], thrown = (beats[beat], spots[beat]), False
            routes.setdefault(PLAYER_ROUTES[carrier], []).append((beats[beat], *ball[beat, :2]))
        elif with_routed[beat].any():
            carrier = NOBODY
    return msgspec.structs.replace(play, routes=routes)


def handlers_of(play: Play) -> np.ndarray:
    """At each of `ball_beats`, as the movement network reads them."""
    beats = ball_beats(play)
    handlers = ball_handlers(play.along(BALL, beats), _attackers(play, beats))
    handlers[0] = play.scene.handler
    return handlers


def releases_of(play: Play, handlers: np.ndarray) -> list[Release]:
    """In order, up to the first shot or loss of the ball. `handlers` are the play's `handlers_of`."""
    beats = ball_beats(play)
    fine = np.arange(0, beats[-1] + _FINE_SECONDS / 2, _FINE_SECONDS)
    ball = play.along(BALL, fine)
    feet = np.abs(court.spots_of(_attackers(play, fine)) - court.spots_of(ball)[:, None])
    in_hand = (feet < REACH_FEET) & (ball[:, 2:] < REACH_HEIGHT)
    high = ball[:, 2] > REACH_HEIGHT
    releases: list[Release] = []
    holder, since = play.scene.handler, 0.0
    for first, last in zip(*runs(handlers), strict=True):
        to, following = handlers[first], fine >= beats[first - 1]
        if to == holder or to < NOBODY:
            continue
        at = float(fine[in_hand[:, holder] & (fine < beats[first])].max(initial=since))
        if to == NOBODY:
            flight = following & (fine <= beats[last] + BEAT_SECONDS) & high
            regained = (handlers[last:] >= 0).any()
            if (flight & (court.rim_distance(ball) < _NEAR_RIM_FEET)).any() or not regained:
                return [*releases, Release(at, AT_RIM if flight.any() else LOST)]
            continue
        caught = float(fine[in_hand[:, to] & (fine > at)].min(initial=max(beats[last], at + _FINE_SECONDS)))
        releases.append(Release(at, int(to), caught))
        holder, since = to, caught
    return releases


def _attackers(play: Play, seconds: np.ndarray) -> np.ndarray:
    return np.stack([play.along(name, seconds) for name in PLAYER_ROUTES[:5]], axis=1)
