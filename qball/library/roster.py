"""The user's own players table. It corrects every game in the library, whenever that was imported."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from qball.errors import LibraryError
from qball.game import Player
from qball.library import stored
from qball.library.files import locked, write_atomically
from qball.readers.league import completed

_FILE = "players.json"


class _Table(msgspec.Struct):
    format: int
    players: list[Player]


def applied(folder: Path, players: Mapping[int, Player]) -> dict[int, Player]:
    """`players`, with whatever the user's table says of them."""
    own = _read(folder)
    return {id_: completed(own[id_], player) if id_ in own else player for id_, player in players.items()}


def add(folder: Path, players: Mapping[int, Player]) -> bool:
    """Merge `players` into the table. Returns whether that changed it."""
    with locked(folder / _FILE):
        old = _read(folder)
        new = old | {id_: completed(player, old.get(id_)) for id_, player in players.items()}
        if new != old:
            write_atomically(folder / _FILE, msgspec.json.encode(_Table(stored.FORMAT, list(new.values()))))
    return new != old


def _read(folder: Path) -> dict[int, Player]:
    try:
        content = (folder / _FILE).read_bytes()
        stored.check_version(content, "The library's players table")
        return {player.player_id: player for player in msgspec.json.decode(content, type=_Table).players}
    except FileNotFoundError:
        return {}
    except (OSError, msgspec.DecodeError, UnicodeError):
        raise LibraryError(
            f"The library's {_FILE} is damaged: delete it, and import your players again."
        ) from None
