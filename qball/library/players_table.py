"""The user's own players table. It corrects every game in the library, whenever that was imported."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import msgspec

from qball import league
from qball.errors import LibraryError
from qball.game import Player
from qball.library import stored
from qball.library.files import locked, write_atomically

_FILE = "players.json"
_ANOTHER_LEAGUE = -1  # in place of a team id


class _Table(msgspec.Struct):
    format: int
    players: list[Player]


def applied(folder: Path, players: Mapping[int, Player]) -> dict[int, Player]:
    """`players`, corrected by the user's table."""
    own = _read(folder)
    return {id_: _corrected(player, _entry(own, player)) for id_, player in players.items()}


def add(folder: Path, players: Mapping[int, Player]) -> bool:
    """Merge `players` into the table. Returns whether that changed it.

    Rows are stored by `player_key`. One with no team is of another league if most of its table's ids are
    not NBA ids, and its name is not that of the NBA player with its id.
    """
    mostly_nba = 2 * len(players.keys() & league.known_players().keys()) > len(players)
    with locked(folder / _FILE):
        old = _read(folder)
        new = dict(old)
        for player in players.values():
            foreign = not (mostly_nba or _is_namesake(player, if_unnamed=True))
            key = league.player_key(player.player_id, player.team_id or _ANOTHER_LEAGUE * foreign)
            new[key] = league.completed(replace(player, player_id=key), old.get(key))
        if new != old:
            write_atomically(folder / _FILE, msgspec.json.encode(_Table(stored.FORMAT, list(new.values()))))
    return new != old


def _entry(own: Mapping[int, Player], player: Player) -> Player | None:
    """The table's row for a player. Another league's never takes the row of the NBA player with his id."""
    player_id = league.own_id(player.player_id)
    key = league.player_key(player_id, player.team_id)
    entry = own.get(key) or own.get(player_id)
    if entry and entry.player_id != key and (entry.team_id or _is_namesake(entry, if_unnamed=False)):
        return None
    return entry


def _is_namesake(player: Player, if_unnamed: bool) -> bool:
    """Whether a row shares a word of its name with the NBA player who has its id."""
    known = league.known_players().get(player.player_id)
    if known is None or player.name == league.unnamed(player.player_id):
        return if_unnamed
    return bool(set(league.fold(player.name).split()) & set(league.fold(known.name).split()))


def _corrected(player: Player, entry: Player | None) -> Player:
    """The table overrides the game, except for his team and number, which can change between games."""
    if entry is None:
        return player
    in_game = league.completed(player, entry)
    return replace(
        league.completed(entry, player),
        player_id=player.player_id,
        team_id=in_game.team_id,
        jersey=in_game.jersey,
    )


def _read(folder: Path) -> Mapping[int, Player]:
    try:
        return _decoded((folder / _FILE).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise LibraryError(f"The library's {_FILE} cannot be opened: {error.strerror}.") from None
    except (msgspec.DecodeError, UnicodeError):
        raise LibraryError(
            f"The library's {_FILE} is damaged: delete it, and import your players again."
        ) from None


@lru_cache(1)  # an export or a list applies the table once for each game
def _decoded(content: bytes) -> Mapping[int, Player]:
    stored.check_version(content, "The library's players table")
    return {player.player_id: player for player in msgspec.json.decode(content, type=_Table).players}
