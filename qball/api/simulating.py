"""Simulate a play, or a list of them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from qball.api.scoring import Answer, read_file
from qball.arrays import hundredths
from qball.library.outcomes import Progress, no_progress
from qball.scene import BEAT_SECONDS
from qball.simulation.play import DEFAULT_RUNS, MAX_FILE_BYTES, Play, check_runs, decode_plays, to_plays

if TYPE_CHECKING:
    from qball.models.model import Model
    from qball.simulation.valuation import Runs


def simulate(
    play: Play | dict[str, Any] | list[Any] | str | Path,
    runs: int = DEFAULT_RUNS,
    seed: int = 0,
    *,
    model: str | Path | None = None,
    progress: Progress = no_progress,
) -> Any:
    """Where everyone goes, and what it is worth. `play` is a play, a list of them, or a play file's path.

    The answer has the same form: a dict, or a list of dicts.
    """
    given = read_plays(play)
    plays = given if isinstance(given, list) else [given]
    check_runs(runs, seed, len(plays))

    from qball.models.bundle import load_model
    from qball.simulation.engine import simulate_each

    loaded, answers = load_model(model), list[Answer]()
    for each, its_runs in zip(plays, simulate_each(loaded, plays, runs, seed), strict=True):
        answers.append(_answer(loaded, each, its_runs, seed))
        progress(len(answers), len(plays), "")
    return answers if isinstance(given, list) else answers[0]


def read_plays(play: Any) -> Play | list[Play]:
    if isinstance(play, str | Path):
        return decode_plays(read_file(play, MAX_FILE_BYTES), str(play))
    return to_plays(play)


def _answer(model: Model, play: Play, runs: Runs, seed: int) -> Answer:
    from qball.simulation.engine import likeliest_spots
    from qball.simulation.summary import summarise

    summary = summarise(runs)
    if play.routes_every_attacker:
        xy = likeliest_spots(model, play, seed)
    else:
        xy = runs.xy[summary.typical, 1 : runs.steps[summary.typical] + 1]
    shots = summary.shots_by("slot", "zone").rename(columns={"slot": "shooter"})
    return {
        "simulated": True,
        "seconds": hundredths(np.arange(1, len(xy) + 1) * BEAT_SECONDS).tolist(),
        "offense": hundredths(xy[:, :5]).tolist(),
        "defense": hundredths(xy[:, 5:]).tolist(),
        **{name: round(getattr(summary, name), 4) for name in ("expected_points", "low", "high", "margin")},
        "turnover_share": round(summary.turnover_share, 4),
        "mean_seconds": round(float(summary.table["seconds"].mean()), 4),
        "mean_passes": round(float(summary.table["passes"].mean()), 4),
        "shots": shots[["shooter", "zone", "share", "points"]].round(4).to_dict("records"),
    }
