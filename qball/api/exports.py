"""The library's games as tables. The demo is never in them."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from qball.errors import InputError, LibraryError, ModelError
from qball.library.outcomes import Progress, no_progress
from qball.library.store import DEMO_GAME_ID, Library

if TYPE_CHECKING:
    import pandas as pd

# These are written a game at a time, so memory stays flat.
PER_GAME = ("actions", "possessions", "events", "matchups", "frames", "decisions")
RATINGS = {"ratings": "players", "team_ratings": "teams", "lineup_ratings": "lineups"}
PAPERS_RANKINGS = ("teams", "players", "lineups")
TABLES = (*PER_GAME, *RATINGS, *PAPERS_RANKINGS)


def export(
    table: str,
    out: str | Path | None = None,
    *,
    library: str | Path | None = None,
    progress: Progress = no_progress,
) -> pd.DataFrame:
    """One of `TABLES`, also written to `out` (.csv or .parquet) if given. A damaged game gives a warning."""
    import pandas as pd

    from qball.library.tables import write_parts

    whole = pd.concat(parts(table, Library(library), warnings.warn, progress), ignore_index=True)
    if note := caveat(table):
        warnings.warn(note, stacklevel=2)
    if out is not None:
        write_parts([whole], out)
    return whole


def caveat(table: str) -> str:
    """Why some of a table's columns are empty, if they are."""
    from qball.models.card import read_card

    empty = {"decisions": "Verdicts", **dict.fromkeys(PAPERS_RANKINGS, "Ranks, estimates and intervals")}
    no_skill = table in empty and read_card().no_skill
    return f"{no_skill} {empty[table]} are left empty." if no_skill else ""


def parts(
    table: str, library: Library, on_damage: Callable[[str], None], progress: Progress = no_progress
) -> Iterator[pd.DataFrame]:
    """A table in pieces, at least one. `on_damage` hears of each game that is left out."""
    from qball.api.tables import with_names

    if table not in TABLES:
        raise InputError(f"There is no table “{table}”; choose from {', '.join(TABLES)}.")
    for reason in library.damaged().values():
        on_damage(reason)
    if table not in PER_GAME:
        yield _ranked(table, library, on_damage, progress)
        return
    games = [info for info in library.games() if not info.scripted]
    empty = True
    for done, info in enumerate(games, 1):
        try:
            rows = _game_rows(table, library, info.game_id)
        except LibraryError as error:
            on_damage(str(error))
        else:
            if len(rows):
                empty = False
                yield with_names(rows, info.teams, library.players([info]))
        progress(done, len(games), info.title)
    if empty:
        yield with_names(_game_rows(table, library, DEMO_GAME_ID), (), {}).iloc[:0]  # the columns alone


def _game_rows(table: str, library: Library, game_id: str) -> pd.DataFrame:
    from qball.api.tables import LABELLED

    if labelled := LABELLED.get(table):
        return labelled(game_id, library.table(game_id, table, keyed=True))

    from qball.analysis.decisions.export import decisions_table
    from qball.analysis.season.frames import frames_table
    from qball.models.bundle import load_model  # torch takes seconds, and labels do not need it

    if table == "frames":
        return frames_table(*library.load(game_id), load_model())
    return decisions_table(*library.load(game_id, keyed=True), load_model())


def _ranked(
    table: str, library: Library, on_damage: Callable[[str], None], progress: Progress
) -> pd.DataFrame:
    from qball.analysis.rankings.paper import library_rankings
    from qball.analysis.rankings.ratings import library_ratings
    from qball.api.workspace import Workspace
    from qball.plays.player_keys import with_own_ids

    workspace = Workspace(library)
    if table == "ratings" and workspace.card.no_skill:
        raise ModelError(f"{workspace.card.no_skill} It rates no players.")
    rank = library_ratings if table in RATINGS else library_rankings
    ranked = rank(workspace.scored_season(progress, on_damage), workspace.card)
    return with_own_ids(ranked.table(RATINGS.get(table, table)))
