"""The library: the games in a folder. Listing them imports neither NumPy nor pandas."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from qball.errors import LibraryError
from qball.game import LABEL_TABLES, Game, Player, Plays
from qball.league import DEMO_GAME_ID, by_key, completed, is_nba
from qball.library import players_table, stored
from qball.library.files import locked, user_path, when_released
from qball.library.stored import GameInfo, MissingGameError, UnreadableError
from qball.paths import library_folder
from qball.plays import LABELS_VERSION

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["DEMO_GAME_ID", "GameInfo", "Library"]

TABLES = (*LABEL_TABLES, "play_by_play")
_GAME_ID = re.compile(r"[0-9A-Za-z_-]{1,40}")  # it names a file
_CACHED_GAMES = 4096  # three seasons


class Library:
    """Opening one creates nothing; the folder appears with the first game."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.folder = library_folder() if folder is None else user_path(folder)

    def path(self, game_id: str) -> Path:
        if not _GAME_ID.fullmatch(game_id):
            raise LibraryError(f"Game “{game_id[:40]}” is not in this library.")
        return self.folder / "games" / f"{game_id}{stored.SUFFIX}"

    def games(self) -> list[GameInfo]:
        """The games that open, by id. The demo is not among them."""
        return [info for info in map(_info_or_error, self._files()) if isinstance(info, GameInfo)]

    def has(self, game_id: str) -> bool:
        """Whether there is a file for a game, even one that does not open."""
        return self.path(game_id) in self._files()

    def info(self, game_id: str) -> GameInfo:
        found = _info_or_error(self.path(game_id))
        if isinstance(found, str):
            raise LibraryError(found)
        return found

    def damaged(self, thorough: bool = False, game_ids: Iterable[str] | None = None) -> dict[str, str]:
        """Id -> error, for each game (of `game_ids`) that does not open. `thorough` reads every byte."""
        paths = self._files() if game_ids is None else map(self.path, game_ids)
        found = {path.stem: (_verify if thorough else _info_or_error)(path) for path in paths}
        return {game_id: reason for game_id, reason in found.items() if isinstance(reason, str)}

    def is_whole(self, game_id: str) -> bool:
        """Whether every byte of a game is as it was stored."""
        return _verify(self.path(game_id)) is None

    def load(self, game_id: str, keyed: bool = False) -> tuple[Game, Plays]:
        """A stored game, or the demo. Labels from an older Q-Ball are made again, and kept if possible.

        `keyed` puts each `player_key` in place of the id, for use with a model or with other games.
        """
        from qball.library import columns
        from qball.plays.player_keys import with_player_keys

        if game_id == DEMO_GAME_ID:
            return _labelled_demo()
        with stored.opened(self.path(game_id)) as (info, parts):
            game = columns.read_game(info, parts)
            plays = columns.read_plays(info, parts) if info.labels_version == LABELS_VERSION else None
        if plays is None:
            plays = self._relabel(game, info)
        game = replace(game, players=players_table.applied(self.folder, game.players))
        return with_player_keys(game, plays) if keyed else (game, plays)

    def table(self, game_id: str, name: str, keyed: bool = False) -> pd.DataFrame:
        """One of `TABLES`, without reading the tracking."""
        from qball.library import columns

        if name not in TABLES:
            raise LibraryError(f"A game has no table “{name}”, only {', '.join(TABLES)}.")
        if game_id != DEMO_GAME_ID:
            with stored.opened(self.path(game_id)) as (info, parts):
                if name == "play_by_play" and not info.has_play_by_play:
                    raise LibraryError(f"Game {game_id} has no play-by-play.")
                own_ids = not keyed or all(is_nba(team.team_id) for team in info.teams)
                if own_ids and info.labels_version == LABELS_VERSION:
                    return columns.read_table(parts, name)
        game, plays = self.load(game_id, keyed)
        return getattr(game if name == "play_by_play" else plays, name).copy()

    def players(self, games: Iterable[GameInfo] | None = None) -> dict[int, Player]:
        """Everyone in `games`, by default all, by `player_key`, with the team and number of his latest."""
        players: dict[int, Player] = {}
        for info in self.games() if games is None else games:
            with suppress(LibraryError):  # damage is reported when the game is opened
                for player in _players(self.path(info.game_id), info.revision):
                    earlier = players.get(player.player_id)
                    players[player.player_id] = player if player == earlier else completed(player, earlier)
        return players_table.applied(self.folder, players)

    def update(self, game_id: str, change: Callable[[Game | None], Game]) -> tuple[GameInfo | None, GameInfo]:
        """Label and store `change(stored game)`. Its argument is None if the game is absent or damaged.

        No other writer comes between the reading and the writing. Returns its info before and after.
        """
        from qball.library import columns
        from qball.plays.label import label_game

        path = self.path(game_id)
        with locked(path):
            before = old = None
            try:
                with stored.opened(path) as (info, parts):
                    old = columns.read_game(info, parts)
                    before = None if parts.testzip() else info
            except MissingGameError:
                pass  # this import replaces it
            game = change(old)
            after, content = columns.encode(game, label_game(game))
            if after != before:
                stored.write(path, after, content)
        return before, after

    def remove(self, game_id: str) -> None:
        """Remove a game, even a damaged one. The user's saved work stays, in case it is imported again."""
        path = self.path(game_id)
        if not self.has(game_id):
            raise LibraryError(f"Game {game_id} is not in this library.")
        with locked(path):
            try:
                self.fetch_marker(game_id).unlink(missing_ok=True)
                when_released(path.unlink, missing_ok=True)
            except OSError as error:
                raise LibraryError(f"Cannot remove game {game_id}: {error.strerror}.") from None

    def fetch_marker(self, game_id: str) -> Path:
        """The file that says that a game's public tracking was fetched and imported."""
        return self.folder / "downloads" / f"{self.path(game_id).stem}.done"

    def _files(self) -> list[Path]:
        folder = self.folder / "games"
        try:
            return _game_files(folder, tuple(entry.name for entry in os.scandir(folder)))
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise LibraryError(f"The games in {folder} cannot be listed: {error.strerror}.") from None

    def _relabel(self, game: Game, info: GameInfo) -> Plays:
        from qball.library import columns
        from qball.plays.label import label_game

        plays, path = label_game(game), self.path(game.game_id)
        with suppress(LibraryError), locked(path):  # a library that cannot be written still opens
            with stored.opened(path) as (now, _):
                untouched = now == info
            if untouched:
                stored.write(path, *columns.encode(game, plays))
        return plays


@lru_cache(4)
def _game_files(folder: Path, names: tuple[str, ...]) -> list[Path]:
    """Cached, because a page lists the games several times a run, and making the paths is the slow part."""
    files = (folder / name for name in sorted(names))
    return [file for file in files if file.suffix == stored.SUFFIX and _GAME_ID.fullmatch(file.stem)]


def _info_or_error(path: Path) -> GameInfo | str:
    """A game's info, or why it does not open."""
    try:
        status = path.stat()
        return _read_info(path, status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
    except (OSError, UnreadableError):  # not cached, since both may be temporary
        return _verify(path) or f"Game {path.stem} was being replaced: try again."


@lru_cache(_CACHED_GAMES)
def _read_info(path: Path, *_version: int) -> GameInfo | str:
    try:
        with stored.opened(path) as (info, _):
            if info.labels_version == LABELS_VERSION:
                return info
            # Change the revision, so that scores cached from the old labels are not used.
            return msgspec.structs.replace(info, revision=f"{info.revision}v{LABELS_VERSION}")
    except UnreadableError:
        raise
    except LibraryError as error:
        return str(error)


def _verify(path: Path) -> str | None:
    try:
        with stored.opened(path) as (_, parts):
            for name in parts.namelist():
                parts.read(name)
    except LibraryError as error:
        return str(error)
    return None


@lru_cache(_CACHED_GAMES)
def _players(path: Path, _revision: str) -> list[Player]:
    with stored.opened(path) as (_, parts):
        return list(by_key(stored.read_players(parts)).values())


@cache
def _labelled_demo() -> tuple[Game, Plays]:
    from qball.demo import demo_game
    from qball.plays.label import label_game

    game = demo_game()
    return game, label_game(game)
