"""Simulate plays: many sampled runs of each, or one best estimate."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from qball import court
from qball.scene import BEAT_SECONDS
from qball.simulation.paths import Paths
from qball.simulation.physics import limited
from qball.simulation.play import DEFAULT_RUNS, PLAYER_ROUTES, Play, check_runs
from qball.simulation.script import Scripts
from qball.simulation.stepper import Stepper
from qball.simulation.valuation import Runs, valued

if TYPE_CHECKING:
    from qball.models.model import Model

_BATCH_RUNS = 400  # of several plays together: enough to spread a step's fixed cost
_BALL_PATHS = 32  # over which a best estimate is averaged, where the play leaves the ball to the model


def no_pause() -> None:
    pass


def simulate(
    model: Model,
    plays: Sequence[Play],
    runs: int = DEFAULT_RUNS,
    seed: int = 0,
    pause: Callable[[], None] = no_pause,
) -> list[Runs]:
    """Sampled runs of each play, checked by `to_play`. `pause` is called often, and may block or raise.

    Plays from the same scene get the same random numbers, so that their differences are not luck.
    """
    return list(simulate_each(model, plays, runs, seed, pause))


def simulate_each(
    model: Model, plays: Sequence[Play], runs: int, seed: int, pause: Callable[[], None] = no_pause
) -> Iterator[Runs]:
    """As `simulate`, holding only one batch in memory."""
    check_runs(runs, seed, len(plays))
    size = max(_BATCH_RUNS // runs, 1)
    for first in range(0, len(plays), size):
        scripts = Scripts.of(plays[first : first + size])
        paths = Stepper(model, scripts, runs, seed, sampled=True).finish(pause)
        luck = np.concatenate(
            [np.random.default_rng([seed, key]).random(runs) for key in scripts.keys.tolist()]
        )
        batch = valued(model, paths, luck, pause)
        yield from (batch[row : row + runs] for row in range(0, len(batch), runs))


def best_estimate(model: Model, plays: Sequence[Play], pause: Callable[[], None] = no_pause) -> Paths:
    """One run of each play's given part, with no randomness and no pass or shot but those that it gives."""
    timed = [msgspec.structs.replace(play, seconds=play.given_seconds or BEAT_SECONDS) for play in plays]
    return Stepper(model, Scripts.of(timed), 1, None, sampled=False).finish(pause)


def likeliest_spots(model: Model, play: Play, seed: int = 0) -> np.ndarray:
    """(steps, 10, 2) the `best_estimate`, averaged over whatever passes the play leaves to the model."""
    seconds = play.given_seconds or BEAT_SECONDS
    scripts = Scripts.of([msgspec.structs.replace(play, seconds=seconds)])
    if play.shot_at is not None or scripts.chooses_from[0] >= seconds - BEAT_SECONDS:
        return best_estimate(model, [play]).xy[0, 1:]
    paths = Stepper(model, scripts, _BALL_PATHS, seed, sampled=False).finish(no_pause)
    spots = court.spots_of(np.where(np.ptp(paths.xy, axis=0) == 0, paths.xy[0], paths.xy.mean(axis=0)))
    free = np.array([[name not in play.routes for name in PLAYER_ROUTES]])
    for step in range(1, len(spots)):  # the mean of ways round a player can go through him
        spots[step] = limited(spots[None, step - 1], spots[None, step], free, BEAT_SECONDS)[0]
    return court.xy_of(spots[1:])
