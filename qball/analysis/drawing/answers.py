"""What a drawn play gives against a defense: as it was drawn, and with the handler's best read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from qball import court
from qball.analysis.decisions import spot_names
from qball.analysis.drawing.outcomes import Outcome
from qball.analysis.drawing.reads import Read, ball_screen, reads
from qball.analysis.drawing.routes import play_of, timed, violation
from qball.analysis.drawing.timing import Schedule
from qball.analysis.drawing.unusual import Unusual, unusual
from qball.drawing import Drawing
from qball.errors import InputError
from qball.scene import Scenes
from qball.scores import PLAUSIBLE_PROBABILITY, option_names
from qball.simulation.engine import simulate
from qball.simulation.play import COVERAGES, PLAYER_ROUTES, Coverage, Play, check_runs
from qball.simulation.valuation import Runs

if TYPE_CHECKING:
    from qball.models.model import Model

RUNS = 100
_TRIAL_RUNS = 20  # of each read, to choose one


@dataclass(frozen=True)
class Against:
    coverage: Coverage | None  # None for whatever is usual
    drawn: Outcome
    read: Outcome | None  # the best other shot that the handler has off a ball screen, if there is one

    @property
    def best(self) -> Outcome:
        """The play as drawn, unless the read is clearly better."""
        return self.read if self.read and self.read.beats(self.drawn) else self.drawn


@dataclass(frozen=True)
class Answer:
    times: Schedule
    defenses: list[Against]
    usual_points: float  # what these five get from the same start, with no play called
    unusual: Unusual
    lacks_ball_screen: bool  # so that the coverages that were asked for would all be the usual defense


def answer(
    model: Model,
    drawing: Drawing,
    compare: bool = False,
    runs: int = RUNS,
    seed: int = 0,
    pause: Callable[[], None] = lambda: None,
) -> Answer:
    """Against the usual defense, or with `compare` against each coverage of its ball screen."""
    check_runs(runs, seed)
    times = timed(drawing)
    if broken := violation(drawing.scene, times):
        raise InputError(broken)
    play, use = play_of(drawing), ball_screen(times)
    coverages: Sequence[Coverage | None] = COVERAGES if compare and use else [None]

    def played(plays: list[Play], count: int, own_seed: int) -> list[Outcome]:
        return list(map(Outcome.of, plays, simulate(model, plays, count, own_seed, pause)))

    drawn = played([replace(play, coverage=coverage) for coverage in coverages], runs, seed)
    best_reads: Sequence[Outcome | None] = [None] * len(coverages)
    if use:
        options = [read for read in reads(play, times, use) if _shot_of(read.play) != _shot_of(play)]
        trials = [
            replace(read.play, coverage=outcome.play.coverage)
            for outcome in drawn
            for read in _realistic(model, options, outcome.runs, use.run.player)
        ]
        # Chosen on other runs than those that are reported, or the luckiest would pass for the best.
        worth = [each.worth.mean() for each in simulate(model, trials, _TRIAL_RUNS, seed ^ 1, pause)]
        best = {trials[index].coverage: trials[index] for index in np.argsort(worth)}
        best_reads = played([best[coverage] for coverage in coverages], runs, seed)
    defenses = list(map(Against, coverages, drawn, best_reads))
    usual_points = float(model.score(Scenes.of([drawing.scene])).expected_points[0])
    return Answer(times, defenses, usual_points, unusual(model, times, drawn[0].runs), compare and not use)


def _realistic(model: Model, options: list[Read], runs: Runs, handler: int) -> list[Read]:
    """Those that real handlers take against this defense, or else the likeliest.

    Real players throw a skip pass only when it is open, so the models would find a forced one open too.
    """
    rows = np.argsort(-runs.end_seconds, kind="stable")[:_TRIAL_RUNS]  # not those that lost the ball early
    scenes = runs.scenes_at(
        np.repeat([read.seconds for read in options], len(rows)), np.tile(rows, len(options))
    )
    probability = model.score(scenes).probability.reshape(len(options), len(rows), -1).mean(axis=1)
    chances = [
        own[option_names(handler).index(read.option)] for read, own in zip(options, probability, strict=True)
    ]
    least = min(PLAUSIBLE_PROBABILITY, max(chances))
    return [read for read, chance in zip(options, chances, strict=True) if chance >= least]


def _shot_of(play: Play) -> tuple[int, str] | None:
    """Who shoots, and from where."""
    if play.shot_at is None:
        return None
    shooter = play.passes[-1].to if play.passes else play.scene.handler
    xy = play.along(PLAYER_ROUTES[shooter], np.array([play.shot_at]))
    return shooter, spot_names(xy, court.beyond_arc(xy) > 0)[0]
