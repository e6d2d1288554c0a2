"""Find's filters over a season of 1,230 games, and the telling of one game.

    python -m benchmarks.finding [LIBRARY]     # one that holds the whole shared games, to skip the import

The season is their kept tables, repeated in memory. The alternative is the same search as a pandas query
and merge.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice

import numpy as np
import pandas as pd

import qball
from benchmarks.common import real_data
from qball.analysis.find import Filter, find, matches
from qball.analysis.season import Season, Snapshot
from qball.analysis.similar import similar_possessions
from qball.analysis.telling import stories, unnamed
from qball.league import find_team
from qball.library.store import Library
from qball.models.bundle import load_model
from qball.plays.scenes import scenes_at

SEASON_GAMES = 1230
CURRY, GSW = 201939, find_team("GSW").team_id
PICK_AND_ROLLS = Filter(player_id=CURRY, actions=("ball_screen",), coverages=("switch",))
SEARCHES = {
    "Curry's pick and rolls against a switch": PICK_AND_ROLLS,
    "Every ball screen": Filter(actions=("ball_screen",)),
    "The Warriors' open corner threes, last 10 games": Filter(
        team_id=GSW, zones=("corner",), openness=("open", "wide_open"), recent=10
    ),
    "Curry on the floor, late clock, close game": Filter(
        on_floor=(CURRY,), shot_clock=(0, 7), margin=(-5, 5)
    ),
}


def milliseconds(work: Callable[[], object], rounds: int = 5) -> float:
    """The median processor time."""
    spent = []
    for _ in range(rounds):
        start = time.process_time()
        work()
        spent.append(time.process_time() - start)
    return float(np.median(spent)) * 1000


def by_merging(snapshot: Snapshot) -> pd.DataFrame:
    his = "(handler_id == @CURRY or screener_id == @CURRY)"
    events = snapshot.events.query(f"event == 'ball_screen' and coverage == 'switch' and {his}")
    keys = ["game_id", "possession_id"]
    return snapshot.possessions.merge(events.drop_duplicates(keys), on=keys)


def main(existing: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        library, model = Library(existing or folder), load_model()
        if not existing:
            qball.import_games([real_data() / "games"], real_data() / "play_by_play", library=folder)
        whole = [info.game_id for info in library.games() if len(info.periods) >= 4]
        scored = [Season(library, model.card.fingerprint).score(game_id, model) for game_id in whole]
        game, plays = library.load(whole[0], keyed=True)
    telling = milliseconds(lambda: stories(game, plays, unnamed))
    print(f"Telling {len(plays.possessions)} possessions: {telling:.0f} ms")

    scores = {f"{number:010d}": each for number, each in enumerate(islice(cycle(scored), SEASON_GAMES))}
    snapshot = Snapshot({game_id: each.possessions for game_id, each in scores.items()}, scores)
    joining = milliseconds(lambda: (snapshot.possessions, snapshot.events), rounds=1)
    print(f"{len(snapshot.possessions):,} plays, {len(snapshot.events):,} events: joined in {joining:.0f} ms")
    for name, wanted in SEARCHES.items():
        spent = milliseconds(lambda: find(snapshot, wanted, "highest"))  # noqa: B023
        print(f"  {name}: {len(find(snapshot, wanted)):,} plays in {spent:.0f} ms")
    assert len(by_merging(snapshot)) == len(find(snapshot, PICK_AND_ROLLS))
    print(f"  The first, as a query and a merge: {milliseconds(lambda: by_merging(snapshot)):.0f} ms")

    scene = scenes_at(game, plays, np.flatnonzero(plays.half_court & (plays.handler >= 0))[:1]).scene(0)
    for name, among in (("all", None), ("the first search", matches(snapshot, PICK_AND_ROLLS)[0])):
        spent = milliseconds(lambda: similar_possessions(scene, snapshot, among=among))  # noqa: B023
        print(f"  Similar plays among {name}: {spent:.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:2])
