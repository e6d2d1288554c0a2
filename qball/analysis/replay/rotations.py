"""A rotation: the defense at a catch or a shot, against its ghosts, and what the difference was worth."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from qball.analysis.decisions.words import name_lookup
from qball.analysis.replay.footage import Footage
from qball.analysis.replay.ghosts import Ghosts
from qball.court import RIM_SPOT, spots_of
from qball.game import NOBODY, SHOOT
from qball.league import SPRINT_SPEED
from qball.matchups import pairing_costs, pairings
from qball.plays.choices import Choices
from qball.scene import BEAT_SECONDS, Scenes

if TYPE_CHECKING:
    from qball.models.model import Model

LEAST_POINTS = 0.07  # a smaller difference is nobody's doing
_UNUSUAL_SHARE = 0.8  # nor is it, unless this many of the sampled defenses did better, or worse
_LEAST_SECONDS = 1.0  # any sooner after their start, the ghosts have had no time to differ
_LEAST_FEET = 3.0  # from his ghost: about the network's own error
_LEAST_SHARE = 0.4  # of the difference must be one defender's, for him to be named
_SWITCH_FEET = 4.0  # two defenders have traded jobs only if each is this much nearer the other's ghost
_GAP_FEET = 2.0  # a smaller difference in his distance from a man is not worth a sentence
# A defender who is further than this from a man is not guarding him: less near the rim than at the arc.
_FROM_RIM_FEET, _GUARDING_FEET = (8.0, 22.0), (4.5, 8.5)
_RIM_FEET = 8.0
_GLITCH_SPEED = 1.2 * SPRINT_SPEED  # over a whole beat: the cameras have mistaken one player for another
_MERGED_FEET = 0.5  # two players this close are one blur to the cameras
_BEATEN_SECONDS, _BEATEN_FEET = 2.0, 6.0  # to have been beaten, he was this lately this close


@dataclass(frozen=True)
class Rotation:
    row: int  # of the clip
    occasion: str  # as in "Thompson's catch"
    points: float  # that the possession was worth then
    usual_points: float  # and against the usual defense
    defender_id: int  # whose doing the difference was; 0 where it was small, or nobody's alone
    text: str  # what he did, against what is usual

    @property
    def saved(self) -> float:
        """Points, as the two figures are shown; negative where it cost the defense."""
        return round(round(self.usual_points, 2) - round(self.points, 2), 2)


def judged_frames(choices: Choices) -> np.ndarray:
    """The frames of catches and shots, in order."""
    caught = choices.catch_frame[choices.catch_frame != NOBODY]
    return np.union1d(caught, choices.release_frame[choices.option == SHOOT])


def judged_rows(ghosts: Ghosts) -> np.ndarray:
    """The clip's catches and shots that come long enough after the ghosts last started."""
    clip = ghosts.clip
    started = np.maximum.accumulate(np.where(clip.cut, clip.seconds, clip.seconds[ghosts.start]))
    judged = np.isin(clip.frames, judged_frames(clip.choices)) & (clip.handler != NOBODY)
    return np.flatnonzero(judged & (clip.seconds - started >= _LEAST_SECONDS))


def rotation_at(
    model: Model, ghosts: Ghosts, row: int, motion: bool = True, pause: Callable[[], None] = lambda: None
) -> Rotation:
    """`row` must have a handler."""
    clip, rows = ghosts.clip, np.array([row])
    (points,), sampled = ghosts.points(model, rows, motion, pause)
    cost, names = points - sampled.mean(), list(map(name_lookup(clip.players), clip.player_ids[row].tolist()))
    occasion = f"{names[clip.handler[row]]}’s {'shot' if is_shot(clip, row) else 'catch'}"

    def rotation(defender_id: int, text: str) -> Rotation:
        return Rotation(row, occasion, float(points), float(sampled.mean()), defender_id, text)

    if model.card.no_skill:
        return rotation(0, "")
    if abs(cost) < LEAST_POINTS or ((points - sampled) * cost > 0).mean() < _UNUSUAL_SHARE:
        return rotation(0, "Within what usual defenses allow")
    if has_a_glitch(clip.scenes[np.searchsorted(clip.scored_rows, rows)])[0]:
        return rotation(0, "The tracking is too rough here to name anyone")
    # Each defender in turn takes his ghost's path, while the other four keep their own.
    real = spots_of(clip.xy[:, 5:])
    alone = np.where(np.eye(5, dtype=bool)[:, None], ghosts.spots, real)
    shares = (points - model.score(ghosts.scenes(rows, alone), motion).expected_points) / cost
    shares[
        (np.abs(ghosts.spots[row] - real[row]) < _LEAST_FEET) | _switched(real[row], ghosts.spots[row])
    ] = 0
    slot = int(shares.argmax())
    text = _what_he_did(clip, row, 5 + slot, ghosts.spots[row, slot], names, cost > 0)
    if shares[slot] < _LEAST_SHARE or not text:
        return rotation(0, f"{'Looser' if cost > 0 else 'Tighter'} than usual, and no one defender’s doing")
    return rotation(int(clip.player_ids[row, 5 + slot]), text)


def has_a_glitch(scenes: Scenes) -> np.ndarray:
    """(b,) whether a player has lately jumped across the floor, or a defender is on top of another player."""
    spots = spots_of(scenes.players)
    jumped = (np.abs(np.diff(spots, axis=1)) > _GLITCH_SPEED * BEAT_SECONDS).any(axis=(1, 2))
    apart = np.abs(spots[:, 0, 5:, None] - spots[:, 0, None]) + np.eye(10)[5:]
    return jumped | (apart < _MERGED_FEET).any(axis=(1, 2))


def is_shot(clip: Footage, row: int) -> bool:
    return bool(clip.frames[row] in clip.choices.release_frame[clip.choices.option == SHOOT])


def _switched(real: np.ndarray, ghosts: np.ndarray) -> np.ndarray:
    """(5,) twice -> (5,) who took a teammate's job. Tracking cannot say whose a switch was meant to be."""
    feet = np.abs(real[:, None] - ghosts) + _SWITCH_FEET * (1 - np.eye(5))
    return pairings(5)[pairing_costs(feet).argmin()] != np.arange(5)


def _what_he_did(
    clip: Footage, row: int, slot: int, ghost: complex, names: list[str], is_costly: bool
) -> str:
    """Of the defender in `slot`. Empty where the floor shows nothing that explains the points."""
    ten, handler = spots_of(clip.xy[row]), int(clip.handler[row])
    better, worse = (ghost, ten[slot]) if is_costly else (ten[slot], ghost)
    near, far = np.abs(ten[:5] - better), np.abs(ten[:5] - worse)
    from_rim = np.abs(ten[:5] - RIM_SPOT)
    gained = np.where(near <= np.interp(from_rim, _FROM_RIM_FEET, _GUARDING_FEET), far - near, 0)
    # At a catch it may also be the man for the next pass, whom the better of the two was guarding.
    man = handler if gained[handler] >= _GAP_FEET or is_shot(clip, row) else int(gained.argmax())
    if gained[man] < _GAP_FEET:
        return ""
    at_rim = " at the rim" * bool(from_rim[man] <= _RIM_FEET)
    if man != handler:
        deed = f"{'left' if is_costly else 'stayed with'} {names[man]}{at_rim}"
    elif not is_costly:
        deed = f"{'met' if at_rim else 'got to'} {names[man]}{at_rim}"
    elif _was_beaten(clip, row, slot, man):
        deed = f"was beaten by {names[man]}"
    else:
        deed = f"was late to {names[man]}{at_rim}"
    feet, usual = abs(ten[slot] - ten[man]), abs(ghost - ten[man])
    return f"{names[slot]} {deed}: {feet:.0f} ft off him, usually {usual:.0f} ft"


def _was_beaten(clip: Footage, row: int, slot: int, man: int) -> bool:
    """He was lately close in front of that attacker, and is now behind him."""
    first = np.searchsorted(clip.seconds, clip.seconds[row] - _BEATEN_SECONDS)
    defender, attacker = spots_of(clip.xy[first : row + 1, [slot, man]]).T
    in_front = np.abs(defender - RIM_SPOT) < np.abs(attacker - RIM_SPOT)
    return bool(not in_front[-1] and (in_front & (np.abs(defender - attacker) <= _BEATEN_FEET)).any())
