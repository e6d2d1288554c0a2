"""Typical half-court formations: what an explanation compares a scene with.

Each is the median of many frames, so none is a recorded one. `python -m qball.analysis.formations` fits them
again to the library's training games, and prints the content of `assets/formations.json`.
"""

from __future__ import annotations

from functools import cache
from typing import Literal

import msgspec
import numpy as np

from qball import court
from qball.analysis.matchups import HANDLER_WEIGHT, RIM, defenders_of, mirrored, paired, spots_of, xy_of
from qball.paths import ASSETS
from qball.scene import TEAMMATES, Scenes

COUNT = 4  # an explanation's time grows with it
_ROUNDS = 15
_FRAMES_A_GAME = 40
_RANGE_FEET = 27.0  # beside a handler who is still walking it up, every shot would look good


class Formation(msgspec.Struct, frozen=True):
    share: float  # of half-court frames with the ball in shooting range
    offense: list[tuple[float, float]]  # the handler first
    defense: list[tuple[float, float]]  # each attacker's man
    held_seconds: float
    shot_clock: float
    game_clock: float

    @property
    def spots(self) -> np.ndarray:
        """(10,) complex."""
        return spots_of(np.array(self.offense + self.defense))

    def cast(self, attackers: np.ndarray) -> np.ndarray:
        """(5,) spots, the handler first -> (10,): the role nearest to each of them, and that role's man.

        The formation is run to whichever side of the floor they are nearer to.
        """
        sides = np.array([self.spots, mirrored(self.spots)])
        roles, feet = _roles(attackers, sides[:, :5])
        side = feet.argmin()
        return sides[side, np.r_[roles[side], roles[side] + 5]]


class _File(msgspec.Struct):
    format: Literal[1]
    formations: list[Formation]


@cache
def typical_formations() -> list[Formation]:
    return msgspec.json.decode((ASSETS / "formations.json").read_bytes(), type=_File).formations


def fitted(scenes: Scenes, count: int = COUNT, seed: int = 0) -> list[Formation]:
    """k-medians of `scenes`, in which teammates may trade roles and a formation may be run to either side."""
    rows = np.arange(len(scenes))[:, None]
    spots = spots_of(scenes.players[:, 0].astype(np.float64))
    order = np.column_stack([scenes.handler, TEAMMATES[scenes.handler]])
    men = np.take_along_axis(defenders_of(spots), order, axis=1)
    spots = spots[rows, np.column_stack([order, men])]
    sides = np.stack([spots, mirrored(spots)], axis=1)  # (n, 2, 10)

    centres = spots[np.random.default_rng(seed).choice(len(scenes), count, replace=False)]
    for _ in range(_ROUNDS):
        roles, feet = _roles(centres[:, :5], sides[:, :, None, :5])  # (n, 2, count, ...)
        side, nearest = np.divmod(feet.reshape(len(scenes), -1).argmin(axis=1), count)
        roles = roles[rows[:, 0], side, nearest]
        cast = sides[rows, side[:, None], np.column_stack([roles, roles + 5])]
        centres = np.array([_median(cast[nearest == index]) for index in range(count)])

    def formation(centre: np.ndarray, members: np.ndarray) -> Formation:
        ten = [(x, y) for x, y in xy_of(centre).round(1).tolist()]
        clocks = (scenes.held_seconds, scenes.shot_clock, scenes.game_clock)
        seconds = (round(float(np.nanmedian(clock[members])), 1) for clock in clocks)
        return Formation(round(float(members.mean()), 3), ten[:5], ten[5:], *seconds)

    formations = [formation(centre, nearest == index) for index, centre in enumerate(centres)]
    return sorted(formations, key=lambda formation: -formation.share)


def _roles(attackers: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(..., 5) twice, handlers first: each attacker's counterpart in `others`, and their distance in all."""
    attackers, others = np.broadcast_arrays(attackers, others)
    roles = np.insert(1 + paired(attackers[..., 1:], others[..., 1:]), 0, 0, axis=-1)
    feet = np.abs(attackers - np.take_along_axis(others, roles, axis=-1))
    return roles, feet @ [HANDLER_WEIGHT, 1, 1, 1, 1]


def _median(spots: np.ndarray) -> np.ndarray:
    """(n, 10) -> (10,). By distance and direction, because a mean of points on the arc is inside it."""

    def typical(steps: np.ndarray) -> np.ndarray:
        return np.median(np.abs(steps), axis=0) * np.exp(
            1j * np.angle(np.exp(1j * np.angle(steps)).sum(axis=0))
        )

    from_rim = spots[:, :5] - RIM
    attackers = typical(from_rim)
    gaps = typical((spots[:, 5:] - spots[:, :5]) * np.exp(-1j * np.angle(from_rim)))
    ten = RIM + np.r_[attackers, attackers + gaps * np.exp(1j * np.angle(attackers))]
    return ten.real.clip(1, court.HALF_COURT) + 1j * ten.imag.clip(1, court.WIDTH - 1)


def main() -> None:
    from qball.library.store import Library
    from qball.models.card import read_card
    from qball.plays.scenes import scenes_at

    library, roles, random = Library(), read_card().games, np.random.default_rng(0)
    samples = []
    for info in library.games():
        if roles.get(info.game_id) == "train":
            game, plays = library.load(info.game_id)
            frames = np.flatnonzero(plays.half_court & (plays.handler >= 0))
            scenes = scenes_at(game, plays, random.permutation(frames)[:_FRAMES_A_GAME])
            handlers = scenes.players[np.arange(len(scenes)), 0, scenes.handler]
            samples.append(scenes[court.rim_distance(handlers) < _RANGE_FEET])
    print(msgspec.json.format(msgspec.json.encode(_File(1, fitted(Scenes.join(samples)))), indent=0).decode())


if __name__ == "__main__":
    main()
