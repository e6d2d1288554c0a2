"""Find a game's play-by-play among files, and join the two."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path

from qball import league
from qball.errors import InputError
from qball.game import AWAY, Game
from qball.readers.catalogue import listed_date
from qball.readers.folders import data_files, is_play_by_play, play_by_play_ids
from qball.readers.layouts import read_file
from qball.readers.log_joins import is_complete, joined_logs
from qball.readers.play_by_play import PlayByPlay

NO_GAME_ID = "it has no column game_id: add one, or import it together with play-by-play that has the id."


def with_play_by_play(game: Game, log: PlayByPlay) -> Game:
    """The game with its log, which also names its players and says which team is at home."""
    if not (game.game_id or log.game_id):
        raise InputError(NO_GAME_ID)
    if not game.game_id:
        game = replace(game, game_id=log.game_id, date=listed_date(log.game_id, game.teams))
    if log.game_id not in ("", game.game_id):
        raise InputError(f"That play-by-play is of game {log.game_id}, not of {game.game_id}.")
    if other_teams := log.team_ids - {team.team_id for team in game.teams}:
        home, away = game.teams
        raise InputError(
            f"The play-by-play has {league.team(min(other_teams)).name} in it, "
            f"but game {game.game_id} is {away.name} at {home.name}."
        )
    players = {
        id_: league.completed(league.known_player(id_, player.team_id) or player, player)
        for id_, player in log.players.items()
    }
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
        files = data_files(path)
        if files == [path] and not os.path.exists(path):  # noqa: PTH110 (as in `data_files`)
            raise InputError(f"{path.name}: there is no such file or folder.")
        return cls(tuple(map(str, files)))

    def likely(self, game_id: str) -> list[Path]:
        """The only file, or those whose names hold the id. Play-by-play with no id in these is the game's."""
        return [Path(file) for file in self.files if len(self.files) == 1 or game_id.lstrip("0") in file]

    def find(self, game_id: str, on_error: Callable[[InputError], None] | None = None) -> PlayByPlay | None:
        """The game's play-by-play, joined from every file that has a part of it; None where none has.

        Unless it is whole, a damaged file that may have had more is an error, raised or given to `on_error`.
        """
        paths, likely = list(map(Path, self.files)), self.likely(game_id)
        holding = (path for path in paths if path not in likely and game_id in _ids_in(*_version(path)))
        found: PlayByPlay | None = None
        errors: list[InputError] = []
        for path in chain(likely, holding):
            logs, damage = logs_in(path)
            if log := logs.get(game_id) or logs.get(""):
                found = joined_logs(found, log) if found else log
                if is_complete(log.table):
                    return found
            else:
                errors += damage
        if not (found and is_complete(found.table)):
            unknown = (path for path in paths if not _ids_in(*_version(path)) and is_play_by_play(path))
            errors += [error for path in unknown for error in logs_in(path)[1]]
            if errors:
                if on_error is None:
                    raise errors[0]
                on_error(errors[0])
        return found

    def without_ids(self) -> list[Path]:
        """The files that hold play-by-play with no game id."""
        return [path for path in map(Path, self.files) if "" in _ids_in(*_version(path))]

    def between_teams(self, game: Game) -> Iterator[PlayByPlay]:
        """Each log with an id that tracking with none could belong to."""
        teams = {team.team_id for team in game.teams}
        game_ids = {
            log.game_id
            for path in map(Path, self.files)
            for log in logs_in(path)[0].values()
            if log.game_id and log.team_ids <= teams
        }
        return filter(None, (self.find(game_id, lambda error: None) for game_id in sorted(game_ids)))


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
    logs: dict[str, PlayByPlay] = {}
    for log in read_file(path, errors.append):
        if isinstance(log, PlayByPlay):
            try:
                logs[log.game_id] = joined_logs(logs[log.game_id], log) if log.game_id in logs else log
            except InputError as error:
                errors.append(InputError(f"{path.name}: {error}"))
    return logs, errors


@lru_cache(maxsize=2**14)
def _ids_in(path: Path, *version: int) -> frozenset[str]:
    try:
        return play_by_play_ids(path) or frozenset(_logs_in(path, *version)[0])
    except InputError:
        return frozenset()  # an unreadable file is not assumed to belong to any game
