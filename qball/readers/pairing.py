"""Find a game's play-by-play among files, and join the two."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path

from qball.errors import InputError
from qball.game import AWAY, Game
from qball.readers import league
from qball.readers.folders import data_files, is_play_by_play, play_by_play_ids
from qball.readers.layouts import read_file
from qball.readers.scorer import PlayByPlay


def with_play_by_play(game: Game, log: PlayByPlay) -> Game:
    """The game with its log, which also names its players and knows which team is at home."""
    if log.game_id not in ("", game.game_id):
        raise InputError(f"That play-by-play is of game {log.game_id}, not of {game.game_id}.")
    logged = set(log.table["team_id"].tolist()) - {0}
    if strangers := logged - {team.team_id for team in game.teams}:
        home, away = game.teams
        raise InputError(
            f"The play-by-play has {league.team(min(strangers)).name} in it, "
            f"but game {game.game_id} is {away.name} at {home.name}."
        )
    known = league.known_players()
    players = {id_: league.completed(known.get(id_, player), player) for id_, player in log.players.items()}
    players = {id_: replace(player, team_id=log.players[id_].team_id) for id_, player in players.items()}
    players |= {id_: league.completed(player, players.get(id_)) for id_, player in game.players.items()}
    game = replace(game, play_by_play=log.table, players=dict(sorted(players.items())))
    return with_sides_swapped(game) if log.home_team_id == game.teams[AWAY].team_id else game


def with_sides_swapped(game: Game) -> Game:
    """The same game with the other team at home."""
    tracking = game.tracking
    swapped = replace(
        tracking, player_ids=tracking.player_ids[:, ::-1].copy(), xy=tracking.xy[:, ::-1].copy()
    )
    return replace(game, teams=game.teams[::-1], tracking=swapped)


@dataclass(frozen=True)
class PlayByPlayFinder:
    """Pairs by the id inside each file. A name that holds the id only says where to look first."""

    files: tuple[str, ...] = ()

    @classmethod
    def at(cls, path: Path) -> PlayByPlayFinder:
        if not os.path.exists(path):  # noqa: PTH110 (as in `data_files`)
            raise InputError(f"{path.name}: there is no such file or folder.")
        return cls(tuple(map(str, data_files(path))))

    def find(self, game_id: str) -> PlayByPlay | None:
        """None where no file has it. Where none has, but one that might have is damaged, that is an error."""
        paths = list(map(Path, self.files))
        likely = paths if len(paths) == 1 else [path for path in paths if game_id.lstrip("0") in str(path)]
        holding = (path for path in paths if game_id in _ids_in(*_version(path)))
        errors: list[InputError] = []
        for path in chain(likely, holding):
            logs, damage = logs_in(path)
            if log := logs.get(game_id) or logs.get(""):
                return log
            errors += damage
        for path in paths:
            if not _ids_in(*_version(path)) and is_play_by_play(path):
                errors += logs_in(path)[1]
        if errors:
            raise errors[0]
        return None


def logs_in(path: Path) -> tuple[dict[str, PlayByPlay], list[InputError]]:
    """The play-by-play in one file, by game id, and why any other member or game in it cannot be read."""
    try:
        return _logs_in(*_version(path))
    except InputError as error:
        return {}, [error]


def _version(path: Path) -> tuple[Path, int, int]:
    """A cache key that changes with the file."""
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(f"{path.name}: it cannot be opened ({error.strerror}).") from None
    return path, status.st_mtime_ns, status.st_size


@lru_cache(maxsize=2)  # a season in one file is read once, not once a game
def _logs_in(path: Path, *_: int) -> tuple[dict[str, PlayByPlay], list[InputError]]:
    errors: list[InputError] = []
    items = read_file(path, errors.append)
    return {item.game_id: item for item in items if isinstance(item, PlayByPlay)}, errors


@lru_cache(maxsize=2**14)
def _ids_in(path: Path, *version: int) -> frozenset[str]:
    try:
        return play_by_play_ids(path) or frozenset(_logs_in(path, *version)[0])
    except InputError:
        return frozenset()  # whatever it is, nothing says that it belongs to the game in hand
