"""What runs are worth, and which of them lose the ball.

Every run is first played as if nothing were lost. Its `worth` is its last shot's value times the chance of
getting that far, which has the same mean as sampling the turnovers, with a quarter of the variance.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from qball import court
from qball.game import NOBODY
from qball.scene import BEAT_SECONDS
from qball.simulation.hazards import loss_probability
from qball.simulation.paths import SHOT, TURNOVER, UNFINISHED, Paths, beats_in

if TYPE_CHECKING:
    from qball.models.model import Model

# A pass or a shot is valued this long before its release, as the models' training frames are on average.
_LEAD_SECONDS = BEAT_SECONDS / 2
_USUAL_PASS_RISK = 0.025  # for a recipe with no model of it


@dataclass(frozen=True)
class Runs(Paths):
    """`Paths` with their results. A run that loses the ball has no touches after that."""

    points: np.ndarray  # (r,) its shot's value; the critic's if unfinished; 0 if the ball was lost
    worth: np.ndarray  # (r,) what going this way is worth, whether or not this run lost the ball on it
    risk: np.ndarray  # (r,) the chance of losing the ball on that way, or of running out of time
    lost_pass_to: np.ndarray  # (r,) the slot that a lost pass was meant for; else NOBODY

    @property
    def passes(self) -> np.ndarray:
        """(r,) thrown, a lost one included."""
        return self.touches - 1 + (self.lost_pass_to != NOBODY)


def valued(model: Model, paths: Paths, luck: np.ndarray, pause: Callable[[], None]) -> Runs:
    """`luck` (r,) is uniform: a run loses the ball once its chance of having kept it falls below that."""
    rows = np.arange(len(paths))
    pause()
    final = model.score(paths.scenes_at(_last_look(paths)))
    endings = [paths.ending == SHOT, paths.ending == UNFINISHED]
    value = np.select(endings, [final.released_points, final.expected_points], 0.0)

    passes, dribbles = _pass_risks(model, paths, pause), _dribble_risks(paths)
    seconds, risks = (np.hstack(parts) for parts in zip(passes, dribbles, strict=True))
    order = seconds.argsort(axis=1, kind="stable")
    kept = np.cumprod(1 - np.take_along_axis(risks, order, axis=1), axis=1)
    lost, cause = kept[:, -1] < luck, order[rows, (kept < luck[:, None]).argmax(axis=1)]

    lost_at = np.where(lost, seconds[rows, cause], np.inf)
    on_pass = lost & (cause < paths.holders.shape[1])
    last_touch = np.where(on_pass, cause, paths.touch_at(lost_at[:, None])[:, 0])
    touch = np.arange(paths.holders.shape[1])
    released = np.where(touch > last_touch[:, None], np.inf, np.minimum(paths.released, lost_at[:, None]))
    played = replace(
        paths,
        touches=last_touch + 1,
        caught=np.where(touch > last_touch[:, None], np.inf, paths.caught),
        released=released,
        ending=np.where(lost, TURNOVER, paths.ending),
        end_seconds=np.minimum(paths.end_seconds, lost_at),
    )
    return Runs(
        **vars(played),
        points=value * ~lost,
        worth=value * kept[:, -1],
        risk=1 - kept[:, -1] * np.any(endings, axis=0),
        lost_pass_to=np.where(on_pass, paths.holders[rows, (last_touch + 1) % len(touch)], NOBODY),
    )


def _before_release(paths: Paths, rows: np.ndarray, touch: np.ndarray) -> np.ndarray:
    return np.maximum(paths.released[rows, touch] - _LEAD_SECONDS, paths.caught[rows, touch]).clip(0)


def _last_look(paths: Paths) -> np.ndarray:
    """(r,) when each run's last scene is valued: at the release, if he has only just crossed the arc."""
    rows = np.arange(len(paths))
    seconds = np.minimum(_before_release(paths, rows, paths.touches - 1), paths.end_seconds)
    earlier = paths.xy_at(seconds[:, None])[rows, 0, paths.last_handler]
    crossed = (court.beyond_arc(earlier) > 0) != (court.beyond_arc(paths.end_xy) > 0)
    return np.where(crossed, paths.end_seconds, seconds)


def _pass_risks(model: Model, paths: Paths, pause: Callable[[], None]) -> tuple[np.ndarray, np.ndarray]:
    """(r, touches) twice: when each touch's pass is thrown, and its chance of being lost."""
    rows, touch = np.nonzero(np.arange(paths.holders.shape[1]) < paths.touches[:, None] - 1)
    passer, receiver = paths.holders[rows, touch], paths.holders[rows, touch + 1]
    pause()
    arrives = model.score(paths.scenes_at(_before_release(paths, rows, touch), rows)).arrives
    risks = np.zeros(paths.holders.shape)
    lost = 1 - arrives[np.arange(len(rows)), receiver - (receiver > passer)]
    risks[rows, touch] = np.nan_to_num(lost, nan=_USUAL_PASS_RISK)
    return paths.released, risks


def _dribble_risks(paths: Paths) -> tuple[np.ndarray, np.ndarray]:
    """(r, steps) twice: the middle of each step, and the chance of losing a ball that is held through it."""
    beats = np.arange(beats_in(paths.end_seconds).max(initial=1)) * BEAT_SECONDS + np.zeros((len(paths), 1))
    touch = np.arange(len(paths))[:, None], paths.touch_at(beats)
    until = np.minimum(paths.released[touch], paths.end_seconds[:, None])
    held = (paths.caught[touch] <= beats) & (beats + BEAT_SECONDS <= until + 1e-6)
    rows, step = np.nonzero(held & (beats >= paths.clock_starts[:, None]))
    risks = np.zeros(beats.shape)
    risks[rows, step] = loss_probability(
        court.spots_of(paths.xy[rows, step]), paths.holders[touch][rows, step]
    )
    return beats + BEAT_SECONDS / 2, risks
