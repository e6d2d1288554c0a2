"""Where a drawn play is unlike the training games, so that the models are guessing."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from qball.analysis.drawing.moves import Move
from qball.analysis.drawing.reads import DECIDING_SECONDS
from qball.analysis.drawing.timing import Schedule
from qball.scene import BEAT_SECONDS, Scenes
from qball.scores import option_names

if TYPE_CHECKING:
    from qball.models.model import Model
    from qball.simulation.valuation import Runs

_CHECKED_RUNS = 12
_LEAST_BEATS = 2  # one odd instant is common in real play too
# The density's own floors allow for scrambles and fast breaks. Raised by this much, in log density, they
# leave out about 1 in 150 half-court frames of the validation games.
_SET_PLAY_MARGIN = 3.0
_RARE_PROBABILITY = 0.005  # about 1 in 150 of their passes and shots is less likely than this


@dataclass(frozen=True)
class Unusual:
    scene_steps: list[int] = field(default_factory=list)  # in which the whole floor is
    player_steps: dict[int, list[int]] = field(default_factory=dict)  # by attacker: in which his spot is
    releases: list[Move] = field(default_factory=list)  # passes and shots that real players hardly ever try


def unusual(model: Model, times: Schedule, runs: Runs) -> Unusual:
    """By most of the `runs` that keep the ball to the end of the drawing."""
    rows = np.flatnonzero(runs.end_seconds >= times.seconds - 0.01)[:_CHECKED_RUNS]
    if not len(rows):
        return Unusual()

    def scenes(seconds: np.ndarray) -> Scenes:
        return runs.scenes_at(np.repeat(seconds, len(rows)), np.tile(rows, len(seconds)))

    beats = np.unique(np.r_[np.arange(0, times.seconds, BEAT_SECONDS), times.seconds])
    flags = model.out_of_distribution(scenes(beats), _SET_PLAY_MARGIN)
    odd = np.column_stack([flags.players[:, :5], flags.scene]).reshape(len(beats), -1, 6).mean(axis=1) > 0.5
    odd &= odd.sum(axis=0) >= min(_LEAST_BEATS, len(beats))
    *players, scene = (sorted({*map(times.step_at, beats[column])}) for column in odd.T)

    releases = [move for move in times.moves if not move.is_on_foot]
    decided = np.array([times.starts[move] - DECIDING_SECONDS for move in releases])
    chances = model.score(scenes(decided)).probability.reshape(len(releases), len(rows), 6).mean(axis=1)
    options = ("shoot" if move.kind == "shot" else f"pass:{move.receiver}" for move in releases)
    rare = [
        move
        for move, option, own in zip(releases, options, chances, strict=True)
        if own[option_names(move.player).index(option)] < _RARE_PROBABILITY
    ]
    return Unusual(scene, {slot: steps for slot, steps in enumerate(players) if steps}, rare)
