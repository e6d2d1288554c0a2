"""The library's games as tables. The demo is never in them."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from qball.errors import InputError, LibraryError
from qball.library.outcomes import Progress, no_progress
from qball.library.store import DEMO_GAME_ID, Library

if TYPE_CHECKING:
    import pandas as pd

# Builders are named, not imported, because some need torch.
# (library, game_id) -> one game's rows; a season's are written without being held at once.
PER_GAME = {
    "actions": "qball.api.exports:actions",
    "possessions": "qball.api.exports:possessions",
    "frames": "qball.api.scored_exports:frames",
    "decisions": "qball.api.scored_exports:decisions",
}
# (table, library, on_damage, progress) -> the whole table.
PAPERS_RANKINGS = ("teams", "players", "lineups")
WHOLE_LIBRARY = {
    **dict.fromkeys(("ratings", "team_ratings", "lineup_ratings"), "qball.api.scored_exports:ratings"),
    **dict.fromkeys(PAPERS_RANKINGS, "qball.api.scored_exports:ranking"),
}
TABLES = (*PER_GAME, *WHOLE_LIBRARY)


def export(
    table: str,
    out: str | Path | None = None,
    *,
    library: str | Path | None = None,
    progress: Progress = no_progress,
) -> pd.DataFrame:
    """One of `TABLES`, also written to `out` (.csv or .parquet) if given. A damaged game gives a warning."""
    import pandas as pd

    from qball.library.tables import write_table

    whole = pd.concat(parts(table, Library(library), warnings.warn, progress), ignore_index=True)
    if note := caveat(table):
        warnings.warn(note, stacklevel=2)
    if out is not None:
        write_table(whole, out)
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
    from qball.plays.player_keys import with_own_ids

    if table not in TABLES:
        raise InputError(f"There is no table “{table}”; choose from {', '.join(TABLES)}.")
    for reason in library.damaged().values():
        on_damage(reason)
    if table in WHOLE_LIBRARY:
        yield with_own_ids(resolve_name(WHOLE_LIBRARY[table])(table, library, on_damage, progress))
        return
    build = resolve_name(PER_GAME[table])
    games = [info for info in library.games() if not info.scripted]
    empty = True
    for done, info in enumerate(games, 1):
        try:
            rows = build(library, info.game_id)
        except LibraryError as error:
            on_damage(str(error))
        else:
            if len(rows):
                empty = False
                yield with_names(rows, info.teams, library.players([info]))
        progress(done, len(games), info.title)
    if empty:
        yield with_names(build(library, DEMO_GAME_ID), (), {}).iloc[:0]  # the columns alone


def actions(library: Library, game_id: str) -> pd.DataFrame:
    from qball.api.tables import actions_table

    return actions_table(game_id, library.table(game_id, "actions", keyed=True))


def possessions(library: Library, game_id: str) -> pd.DataFrame:
    from qball.api.tables import possessions_table

    return possessions_table(game_id, library.table(game_id, "possessions", keyed=True))
