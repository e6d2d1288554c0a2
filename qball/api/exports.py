"""The library's games as tables. The demo is never in them."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from qball.errors import InputError, LibraryError, ModelError
from qball.game import LABEL_TABLES
from qball.library.outcomes import Progress, no_progress
from qball.library.store import DEMO_GAME_ID, Library

if TYPE_CHECKING:
    import pandas as pd

# These are written a few games at a time, so memory stays flat.
PER_GAME = ("actions", "possessions", "events", "matchups", "frames", "decisions")
RATINGS = {"ratings": "players", "team_ratings": "teams", "lineup_ratings": "lineups"}
PAPERS_RANKINGS = ("teams", "players", "lineups")
TABLES = (*PER_GAME, *RATINGS, *PAPERS_RANKINGS)
_GAMES_AT_ONCE = 50  # of labels: pandas takes about as long over these as over one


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
    from qball.api.tables import Names, with_each_games_names, with_names

    if table not in TABLES:
        raise InputError(f"There is no table “{table}”; choose from {', '.join(TABLES)}.")
    for reason in library.damaged().values():
        on_damage(reason)
    if table not in PER_GAME:
        yield _ranked(table, library, on_damage, progress)
        return
    games = [info for info in library.games() if not info.scripted]
    empty, at_once = True, _GAMES_AT_ONCE if table in LABEL_TABLES else 1
    for start in range(0, len(games), at_once):
        found, names = {}, {}
        for done, info in enumerate(games[start : start + at_once], start + 1):
            try:
                rows = _game_rows(table, library, info.game_id)
            except LibraryError as error:
                on_damage(str(error))
            else:
                if len(rows):
                    found[info.game_id] = rows
                    names[info.game_id] = Names(info.teams, library.players([info]))
            progress(done, len(games), info.title)
        if found:
            empty = False
            yield with_each_games_names(_together(table, found), names)
    if empty:  # the columns alone
        demo = _together(table, {DEMO_GAME_ID: _game_rows(table, library, DEMO_GAME_ID)})
        yield with_names(demo, (), {}).iloc[:0]


def _game_rows(table: str, library: Library, game_id: str) -> pd.DataFrame:
    if table in LABEL_TABLES:
        return library.table(game_id, table, keyed=True)

    from qball.analysis.season.frames import frames_table
    from qball.api.workspace import Workspace

    if table == "frames":
        return frames_table(*library.load(game_id), Workspace(library).model)
    return Workspace(library).decisions(*library.load(game_id, keyed=True))


def _together(table: str, games: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    import pandas as pd

    from qball.api.tables import LABELLED

    return LABELLED[table](games) if table in LABELLED else pd.concat(games.values())


def _ranked(
    table: str, library: Library, on_damage: Callable[[str], None], progress: Progress
) -> pd.DataFrame:
    from qball.analysis.rankings.paper import library_rankings
    from qball.analysis.rankings.ratings import library_ratings
    from qball.api.workspace import Workspace
    from qball.plays.player_keys import with_own_ids

    workspace = Workspace(library, totals_only=True)
    if table == "ratings" and workspace.card.no_skill:
        raise ModelError(f"{workspace.card.no_skill} It rates no players.")
    rank = library_ratings if table in RATINGS else library_rankings
    ranked = rank(workspace.scored_season(progress, on_damage), workspace.card)
    return with_own_ids(ranked.table(RATINGS.get(table, table)))
