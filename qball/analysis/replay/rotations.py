"""A rotation: the defense at a catch or a shot, against its ghosts, and what the difference was worth."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from qball.analysis.decisions.words import name_lookup
from qball.analysis.replay import Clip
from qball.analysis.replay.ghosts import Ghosts
from qball.court import RIM_SPOT, spots_of
from qball.game import NOBODY, SHOOT
from qball.matchups import pairing_costs, pairings
from qball.plays.choices import Choices

if TYPE_CHECKING:
    from qball.models.model import Model

LEAST_POINTS = 0.1  # a smaller difference is nobody's doing
_LEAST_SECONDS = 1.0  # any sooner after their start, the ghosts have had no time to differ
_LEAST_FEET = 3.0  # from his ghost: about the network's own error
_LEAST_SHARE = 0.4  # of the difference must be one defender's, for him to be named
_SWITCH_FEET = 4.0  # two defenders have traded jobs only if each is this much nearer the other's ghost
_GAP_FEET = 2.0  # a smaller difference in his distance from a man is not worth a sentence
_GUARDING_FEET = 8.0  # further from every attacker, a defender is guarding nobody
_RIM_FEET = 10.0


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

    if abs(cost) < LEAST_POINTS or model.card.no_skill:
        return rotation(0, "About what the usual defense allows" * (not model.card.no_skill))
    # Each defender in turn takes his ghost's path, while the other four keep their own.
    real = spots_of(clip.xy[:, 5:])
    usual = ghosts.spots[:, _ghost_of_each(real[row], ghosts.spots[row])]
    alone = np.where(np.eye(5, dtype=bool)[:, None], usual, real)
    shares = (points - model.score(ghosts.scenes(rows, alone), motion).expected_points) / cost
    shares[np.abs(usual[row] - real[row]) < _LEAST_FEET] = 0
    slot = int(shares.argmax())
    text = _what_he_did(spots_of(clip.xy[row]), usual[row], slot, int(clip.handler[row]), names, cost > 0)
    if shares[slot] < _LEAST_SHARE or not text:
        return rotation(0, f"{'Looser' if cost > 0 else 'Tighter'} than usual, and no one defender’s doing")
    return rotation(int(clip.player_ids[row, 5 + slot]), text)


def is_shot(clip: Clip, row: int) -> bool:
    return bool(clip.frames[row] in clip.choices.release_frame[clip.choices.option == SHOOT])


def _ghost_of_each(real: np.ndarray, ghosts: np.ndarray) -> np.ndarray:
    """(5,) twice -> (5,) his own ghost, or after a switch that of the teammate whose job he took."""
    feet = np.abs(real[:, None] - ghosts) + _SWITCH_FEET * (1 - np.eye(5))
    return pairings(5)[pairing_costs(feet).argmin()]


def _what_he_did(
    ten: np.ndarray, ghosts: np.ndarray, slot: int, handler: int, names: list[str], is_costly: bool
) -> str:
    """Of defender `slot`, 0 to 4. Empty where the floor shows nothing that explains the points."""
    real, ghost, who = ten[5 + slot], ghosts[slot], names[5 + slot]
    better, worse = (ghost, real) if is_costly else (real, ghost)
    # The man who matters is the one whom the better of the two was guarding, the handler before any other.
    near, far = np.abs(ten[:5] - better), np.abs(ten[:5] - worse)
    gained = np.where(near <= _GUARDING_FEET, far - near, 0)
    man = handler if gained[handler] >= _GAP_FEET else int(gained.argmax())
    at_rim = abs(ten[man] - RIM_SPOT) <= _RIM_FEET
    if (
        _is_in_front(better, ten[handler])
        and not _is_in_front(worse, ten[handler])
        and near[handler] <= _GUARDING_FEET
    ):
        if is_costly:
            return f"{who} was behind {names[handler]}; usually he is between him and the rim"
        return f"{who} stayed between {names[handler]} and the rim; usually he is behind him"
    if gained[man] < _GAP_FEET:
        return ""
    if is_costly:
        deed = "was late to {} at the rim" if at_rim else "was late to {}" if man == handler else "left {}"
    else:
        deed = "met {} at the rim" if at_rim else "got to {}" if man == handler else "stayed with {}"
    feet, usual = abs(real - ten[man]), abs(ghost - ten[man])
    return f"{who} {deed.format(names[man])}: {feet:.0f} ft off him, where {usual:.0f} is usual"


def _is_in_front(defender: complex, man: complex) -> bool:
    return abs(defender - RIM_SPOT) < abs(man - RIM_SPOT)
