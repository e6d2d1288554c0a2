"""Put games in the library, and list them."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from qball.errors import InputError
from qball.library.files import user_path
from qball.library.outcomes import Outcome, Progress, no_progress
from qball.library.store import DEMO_GAME_ID, Library
from qball.readers.catalogue import public_games

if TYPE_CHECKING:
    import pandas as pd

AnyPath = str | PathLike[str]


def list_games(*, library: AnyPath | None = None) -> pd.DataFrame:
    """A row for each game that `open_game` opens. The last is the demo. A damaged game gives a warning."""
    import pandas as pd

    games = Library(library)
    for reason in games.damaged().values():
        warnings.warn(reason, stacklevel=2)
    demo, plays = games.load(DEMO_GAME_ID)
    rows = [
        (g.game_id, g.date, g.teams, g.possessions, g.has_play_by_play, g.scripted) for g in games.games()
    ]
    rows.append((DEMO_GAME_ID, demo.date, demo.teams, len(plays.possessions), True, True))
    return pd.DataFrame(
        [
            (game_id, date, away.abbreviation, home.abbreviation, *rest)
            for game_id, date, (home, away), *rest in rows
        ],
        columns=["game_id", "date", "away", "home", "possessions", "has_play_by_play", "scripted"],
    )


def import_games(
    paths: AnyPath | Iterable[AnyPath] = (),
    play_by_play: AnyPath | None = None,
    players: AnyPath | None = None,
    jobs: int | None = None,
    *,
    library: AnyPath | None = None,
    progress: Progress = no_progress,
) -> list[Outcome]:
    """Import files or folders of tracking, play-by-play or players, on `jobs` cores (default: all).

    A bad file raises nothing: its outcome is `refused`, with the reason, and the batch goes on.
    """
    from qball.library.importer import import_files

    given = [user_path(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]
    if not (given or play_by_play or players):
        raise InputError("There is nothing to import: name a file or a folder.")
    return import_files(Library(library), given, _path(play_by_play), _path(players), jobs, progress)


def fetch(
    game_ids: str | Iterable[str] = (),
    team: str | None = None,
    all: bool = False,
    source: str | None = None,
    *,
    catalogue: AnyPath | None = None,
    jobs: int | None = None,
    library: AnyPath | None = None,
    progress: Progress = no_progress,
) -> list[Outcome]:
    """Download public games of 2015-16 with their play-by-play, and import them. What is done is skipped.

    The tracking is STATS SportVU's and the play-by-play the NBA's; neither is licensed for redistribution.
    `source` is a mirror, and `catalogue` its list of games, laid out like `assets/public_games.csv`.
    """
    from qball.library.fetching import choose, fetch_games

    ids = [str(game_ids)] if isinstance(game_ids, str | int) else [str(game_id) for game_id in game_ids]
    games = choose(public_games(_path(catalogue)), ids, team, all)
    return fetch_games(Library(library), games, source, jobs, progress)


def _path(path: AnyPath | None) -> Path | None:
    return None if path is None else user_path(path)
