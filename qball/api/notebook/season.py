"""Across games: a search of their possessions, and the playlists."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

import pandas as pd

from qball import league
from qball.analysis import find as search
from qball.analysis.playlists import playlist_table
from qball.api.notebook import lookup
from qball.api.workspace import Workspace
from qball.library.outcomes import Progress, no_progress
from qball.library.saved import SavedWork


def find(
    *,
    game: str | int | None = None,
    team: int | str | None = None,
    against: int | str | None = None,
    player: int | str | None = None,
    defender: int | str | None = None,
    on_court: int | str | Iterable[int | str] = (),
    period: int | Iterable[int] = (),
    clock: tuple[float | str, float | str] = (0, league.PERIOD_SECONDS),
    result: str | Iterable[str] = (),
    shot: str | Iterable[str] = (),
    order: search.Order = "played",
    library: str | Path | None = None,
    model: str | Path | None = None,
    progress: Progress = no_progress,
) -> pd.DataFrame:
    """The possessions that meet every filter, and any one of a filter's values. Games are scored if need be.

    `team` attacks, with all of `on_court`; `player` ends it, with `defender` nearest; `clock` bounds its end.
    `result` is made, missed, turnover or fouled. `shot` is three, jump_shot, layup, dunk or hook_shot.
    """
    lookup.check("order", order, get_args(search.Order))
    workspace = Workspace.at(library, model)
    game = None if game is None else lookup.game_id(game)
    if game is None:
        snapshot, players = workspace.snapshot(progress), workspace.library.players()
    else:
        workspace.season.score(game, workspace.model)
        snapshot, players = workspace.season.snapshot(with_demo=True), {}
    if game or not players:
        players = workspace.library.load(game or league.DEMO_GAME_ID, keyed=True)[0].players
    teams, where = workspace.teams(), "in this game" if game else "in the library"
    team_id, defense_team_id = (
        None if each is None else lookup.team_id(each, teams) for each in (team, against)
    )
    player_id, defender_id = (
        None if each is None else lookup.player_key(each, players, where) for each in (player, defender)
    )
    earliest, latest = sorted(map(lookup.clock_seconds, clock))
    wanted = search.Filter(
        game_id=game,
        team_id=team_id,
        defense_team_id=defense_team_id,
        player_id=player_id,
        defender_id=defender_id,
        on_court=tuple(lookup.player_key(each, players, where) for each in _several(on_court)),
        periods=_several(period),
        clock=(earliest, latest),
        results=_several(result),
        shots=_several(shot),
    )
    return workspace.found_table(search.find(snapshot.possessions, wanted, order))


def playlists(*, library: str | Path | None = None) -> pd.DataFrame:
    """A row for each entry of each playlist, in playing order, with its note."""
    games = Workspace.at(library, None).library
    work = SavedWork(games.folder)
    lists = [(each.name, work.items(each.playlist_id)) for each in work.playlists()] or [("", [])]
    rows = pd.concat([playlist_table(games, items) for _, items in lists], keys=[name for name, _ in lists])
    return rows.droplevel(1).reset_index(names="playlist")


def _several(given: Any) -> tuple[Any, ...]:
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
