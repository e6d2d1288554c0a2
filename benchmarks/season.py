"""Scoring a game, and every page and panel in a real browser, on a season.

    python -m benchmarks.season [LIBRARY [STEP...]]

It runs on the LIBRARY, by default all the real data's games. If that is less than a season, it also runs on
631 copies of its whole games. A STEP is part of a name in `benchmarks.pages.STEPS`, such as Rankings.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import real_data, seconds
from benchmarks.examples import examples
from benchmarks.libraries import imported, is_a_season, linked, scored, season_of
from benchmarks.pages import STEPS, visiting
from qball.analysis.find import Filter, find
from qball.analysis.rankings.paper import Rankings
from qball.analysis.season import Season
from qball.analysis.season.frames import frames_table
from qball.analysis.season.game_scores import score_game
from qball.league import elapsed
from qball.library.store import GameInfo, Library
from qball.models.bundle import load_model
from qball.models.card import read_card

WANTED_SPEED = 200  # times real time
ROUNDS = 5


def scoring(library: Library, info: GameInfo) -> None:
    model, played = load_model(), float(elapsed(np.max(info.periods), np.zeros(())))
    game, plays = library.load(info.game_id)
    print(f"Scoring {info.title}: {played / 60:.0f} minutes, a frame every {info.frame_seconds:g} s")
    for name, work in (("Every frame", frames_table), ("For the library", score_game)):
        spent = seconds(lambda: work(game, plays, model))  # noqa: B023
        speed = played / spent
        print(
            f"  {name}: {spent:.2f} s, {speed:,.0f} times real time, {speed / WANTED_SPEED:.1f} times the aim"
        )


def correlations() -> None:
    """Teams' mean Q-Ball against points a game, as the bundle carries it."""
    carried = Rankings.of_card(read_card())
    for each in carried.comparisons if carried else []:
        ours, theirs = (f"{r.r:.2f} ({r.low:.2f} to {r.high:.2f})" for r in (each.by_q_ball, each.by_points))
        print(f"Correlation with points a game, {each.name}: Q-Ball {ours}; points a possession {theirs}")


def searching(library: Library, fingerprint: str) -> None:
    season, wanted = Season(library, fingerprint), Filter(results=("missed",), shots=("three",))
    reading = seconds(lambda: season.snapshot().possessions)
    ours = seconds(lambda: find(season.snapshot().possessions, wanted, "highest"))

    def from_each_game() -> pd.DataFrame:
        return find(
            pd.concat([library.table(info.game_id, "possessions") for info in library.games()]), wanted
        )

    theirs = seconds(from_each_game)
    print(f"{len(library.games())} games, {len(season.snapshot().possessions):,} possessions")
    print(
        f"  A filter in Python: {ours * 1000:.0f} ms, once the scores are read ({reading:.1f} s); "
        f"from each game's table {theirs * 1000:.0f} ms; {theirs / ours:.0f} times faster"
    )


def browsing(library: Library, names: list[str]) -> None:
    asked = examples(library, ROUNDS)
    with visiting(library.folder) as visitor:
        waits = visitor.tour(names, asked)
        megabytes = visitor.server.memory_info().rss / 2**20
    print(f"  {'Seconds, and those of the server’s processor':46}{'the first time':>16}{'median':>16}")
    for name, each in waits.items():
        first, median = each[0], np.median(each, axis=0)
        figures = "".join(f"{clock:9.2f} ({processor:.2f})" for clock, processor in (first, median))
        print(f"  {name:46}{figures}{'  over' * bool(max(first[0], median[0]) > STEPS[name].limit)}")
    print(f"  The server's memory afterwards: {megabytes:.0f} MB")


def main(given: str | None = None, *wanted: str) -> None:
    names = [name for name in STEPS if not wanted or any(part in name for part in wanted)]
    correlations()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        if given:
            source = scored(Library(given))
        else:
            source = imported(folder / "source", real_data() / "games", real_data() / "quarters")
        scoring(source, max(source.games(), key=lambda info: info.tracked_seconds))
        libraries = [] if is_a_season(source) else [linked(source, folder / "linked")]
        for library in (*libraries, season_of(source, folder / "season")):
            searching(library, read_card().fingerprint)
            browsing(library, names)


if __name__ == "__main__":
    main(*sys.argv[1:])
