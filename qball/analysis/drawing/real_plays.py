"""The real possessions whose offense moves most like a drawn play, on either side of the floor.

The play is sampled about once a second. It is laid over every moment of the library at which it could end, at
several paces, and at each sample the handler is compared with the handler and his teammates are paired off.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from qball import court
from qball.analysis.drawing.routes import play_of, timed
from qball.analysis.similar import joined_situations
from qball.analysis.similar.situations import handler_spots, least, teammate_spots
from qball.drawing import Drawing
from qball.league import PERIOD_SECONDS
from qball.matchups import HANDLER_WEIGHT, mirrored, pairing_costs
from qball.scene import TEAMMATES
from qball.simulation.play import PLAYER_ROUTES

if TYPE_CHECKING:
    from qball.analysis.season import Snapshot

_SAMPLE_SECONDS = 0.8
_MOST_SAMPLES = 10
_PACES = (0.8, 1.0, 1.25, 1.6)  # real seconds for each drawn one: real players pause more than arrows do
_BYSTANDER_WEIGHT = 0.5  # of a man with no stroke, against 1 for a man with one
_MISSING_FEET = 10.0  # for each second by which the nearest tracked frame misses a sample, beyond the slack
_SLACK_SECONDS = 0.5
_INSTANT = 1e-6  # seconds: of frames that share a time, the first is taken
_ENDINGS, _PATHS = 40_000, 4_000  # kept on each side: by where the ball ends, then by its whole path


def real_plays(drawing: Drawing, snapshot: Snapshot, count: int = 20) -> pd.DataFrame:
    """Rows of `Snapshot.possessions`, nearest first, with three more columns. Only scored games are searched.

    game_clock   where the like stretch starts
    feet         between the drawn and the real players, on average; the handler counts as three
    mirrored     whether it is run to the other side
    """
    if not snapshot.scores:
        return snapshot.possessions.iloc[:0].assign(game_clock=0.0, feet=0.0, mirrored=False)
    situations, owner = joined_situations(snapshot)
    clock = situations["game_clock"].to_numpy()
    time = owner * (2.0 * PERIOD_SECONDS) - clock  # it rises, and leaps between possessions
    handlers = handler_spots(situations)
    before, spots, weights = _samples(drawing)

    found = []
    for is_mirrored in (False, True):
        drawn = mirrored(spots) if is_mirrored else spots
        ends = np.sort(least(np.abs(handlers - np.complex64(drawn[-1, 0])), _ENDINGS))
        wanted = (time[ends, None, None] - np.outer(_PACES, before)).reshape(-1, len(before))
        rows = _nearest_rows(time, wanted)  # (candidates, samples)
        missed = np.maximum(np.abs(time[rows] - wanted) - _SLACK_SECONDS, 0) * _MISSING_FEET
        ball = (np.abs(handlers[rows] - drawn[:, 0]) + missed).sum(axis=1) * HANDLER_WEIGHT
        kept = least(ball, _PATHS)
        frames, places = np.unique(rows[kept], return_inverse=True)
        others = teammate_spots(situations, frames)[places.reshape(-1, len(before))]
        gaps = np.abs(drawn[:, 1:, None].astype(np.complex64) - others[:, :, None]) * weights[..., None]
        feet = (ball[kept] + pairing_costs(gaps).min(axis=2).sum(axis=1)) / (
            HANDLER_WEIGHT * len(before) + weights.sum()
        )
        first = rows[kept, 0]
        columns = {"row": owner[first], "game_clock": clock[first].astype(float).round(2), "feet": feet}
        found.append(pd.DataFrame(columns).assign(mirrored=is_mirrored))
    best = pd.concat(found).sort_values("feet", kind="stable").drop_duplicates("row").head(count)
    return snapshot.possessions.iloc[best.pop("row")].assign(**{name: best[name].to_numpy() for name in best})


def _samples(drawing: Drawing) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """At k instants when the ball is held: (k,) seconds before the last, (k, 5) spots with the handler first,
    and (k, 4) his teammates' weights."""
    times, play = timed(drawing), play_of(drawing)
    seconds = np.linspace(0, times.seconds, min(int(times.seconds / _SAMPLE_SECONDS) + 1, _MOST_SAMPLES))
    handler = np.full(len(seconds), drawing.scene.handler)
    for move in times.passes:
        thrown, caught = times.starts[move], times.end(move)
        handler[seconds >= (thrown + caught) / 2] = move.receiver
        flying = (seconds > thrown) & (seconds < caught)
        seconds[flying] = np.where(handler[flying] == move.receiver, caught, thrown)
    five = np.column_stack([court.spots_of(play.along(name, seconds)) for name in PLAYER_ROUTES[:5]])
    drawn = {slot for move in times.moves for slot in (move.player, move.receiver)}
    weights = np.array([1 if slot in drawn else _BYSTANDER_WEIGHT for slot in range(5)], np.float32)
    order = np.column_stack([handler, TEAMMATES[handler]])
    return seconds[-1] - seconds, np.take_along_axis(five, order, axis=1), weights[order[:, 1:]]


def _nearest_rows(time: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """`interp` looks near its last answer first, and so is several times faster here than `searchsorted`."""
    places = np.interp(wanted - _INSTANT, time, np.arange(len(time), dtype=float))
    later = np.ceil(places).astype(np.intp).clip(1, len(time) - 1)
    return later - (wanted - time[later - 1] < time[later] - wanted)
