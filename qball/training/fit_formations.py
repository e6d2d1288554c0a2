"""The typical formations of the training games. Each is a median of many frames, and no recorded one."""

import numpy as np
import pandas as pd

from qball import court
from qball.court import RIM_SPOT, spots_of, xy_of
from qball.matchups import defenders_of, mirrored
from qball.models.formations import Formation, nearest_roles
from qball.scene import TEAMMATES, Scenes
from qball.training.dataset import Dataset

COUNT = 4  # an explanation's time grows with it
_ROUNDS = 15
_FRAMES = 10_000
_RANGE_FEET = 27.0  # beside a handler who is still walking it up, every shot would look good


def fit_formations(training: Dataset, seed: int = 0) -> list[Formation]:
    """From half-court frames with the ball in shooting range; none, if there are too few of those."""
    rows, scenes = training.where("on_beat", "half_court"), training.scenes
    rows = rows[court.rim_distance(scenes.players[rows, 0, scenes.handler[rows]]) < _RANGE_FEET]
    sample = np.random.default_rng(seed).permutation(rows)[:_FRAMES]
    return k_medians(scenes[sample], COUNT, seed) if len(sample) >= COUNT else []


def k_medians(scenes: Scenes, count: int, seed: int = 0) -> list[Formation]:
    """Teammates may trade roles, and a formation may be run to either side. The commonest comes first."""
    rows = np.arange(len(scenes))[:, None]
    spots = spots_of(scenes.players[:, 0].astype(np.float64))
    order = np.column_stack([scenes.handler, TEAMMATES[scenes.handler]])
    men = np.take_along_axis(defenders_of(spots), order, axis=1)
    spots = spots[rows, np.column_stack([order, men])]
    sides = np.stack([spots, mirrored(spots)], axis=1)  # (n, 2, 10)

    centres = spots[np.random.default_rng(seed).choice(len(scenes), count, replace=False)]
    for _ in range(_ROUNDS):
        roles, feet = nearest_roles(centres[:, :5], sides[:, :, None, :5])  # (n, 2, count, ...)
        side, nearest = np.divmod(feet.reshape(len(scenes), -1).argmin(axis=1), len(centres))
        roles = roles[rows[:, 0], side, nearest]
        by_role = sides[rows, side[:, None], np.column_stack([roles, roles + 5])]
        clusters = [nearest == index for index in np.unique(nearest)]  # an empty one is dropped
        centres = np.array([_median(by_role[members]) for members in clusters])

    def formation(centre: np.ndarray, members: np.ndarray) -> Formation:
        ten = [(x, y) for x, y in xy_of(centre).round(1).tolist()]
        clocks = (scenes.held_seconds, scenes.shot_clock, scenes.game_clock)
        seconds = (round(float(pd.Series(clock[members]).median()), 1) for clock in clocks)  # skips NaN
        return Formation(round(float(members.mean()), 3), ten[:5], ten[5:], *seconds)

    return sorted(map(formation, centres, clusters), key=lambda formation: -formation.share)


def _median(spots: np.ndarray) -> np.ndarray:
    """(n, 10) -> (10,). By distance and direction, because a mean of points on the arc is inside it."""

    def typical(steps: np.ndarray) -> np.ndarray:
        return np.median(np.abs(steps), axis=0) * np.exp(
            1j * np.angle(np.exp(1j * np.angle(steps)).sum(axis=0))
        )

    from_rim = spots[:, :5] - RIM_SPOT
    attackers = typical(from_rim)
    gaps = typical((spots[:, 5:] - spots[:, :5]) * np.exp(-1j * np.angle(from_rim)))
    ten = RIM_SPOT + np.r_[attackers, attackers + gaps * np.exp(1j * np.angle(attackers))]
    return ten.real.clip(1, court.HALF_COURT) + 1j * ten.imag.clip(1, court.WIDTH - 1)
