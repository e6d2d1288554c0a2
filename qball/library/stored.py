"""A stored game is one zip file, so replacing it is one step and every part has a checksum.

    info.json            a `GameInfo`, with the format's version
    players.json
    tracking.parquet     a row a frame
    labels.parquet       the per-frame arrays of `Plays`
    possessions.parquet, actions.parquet, events.parquet, matchups.parquet
    play_by_play.parquet where there is one

This module opens and writes the container, with nothing slow to import. `columns` fills the tables.
"""

import errno
import hashlib
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import msgspec

from qball.errors import LibraryError, QBallError, is_out_of_memory
from qball.game import AWAY, HOME, Player, Team
from qball.league import without_nba_namesake
from qball.library.files import replacing
from qball.plays import LABELS_VERSION

FORMAT = 1
SUFFIX = ".zip"
INFO, PLAYERS = "info.json", "players.json"


class NewerFormatError(LibraryError):
    """Written by a later Q-Ball: it is not damaged, and must not be replaced."""


class MissingGameError(LibraryError):
    """Absent or damaged. These are the only games that an import may write over unread."""


class UnreadableError(LibraryError):
    """The operating system cannot read it now. It may be intact."""


class GameInfo(msgspec.Struct, frozen=True, kw_only=True):
    """What a list of games shows, and the quality reports of reading and of labelling."""

    format: int = FORMAT
    labels_version: int = LABELS_VERSION
    revision: str = ""  # changes whenever the game or its labels do
    game_id: str
    date: str
    teams: tuple[Team, Team]  # HOME, AWAY
    frame_seconds: float
    tracked_seconds: float
    periods: tuple[int, ...]
    has_play_by_play: bool
    possessions: int
    scripted: bool
    reading_report: dict[str, int | float | None]
    labels_report: dict[str, int | float | None]

    @property
    def matchup(self) -> str:
        return f"{self.teams[AWAY].abbreviation} at {self.teams[HOME].abbreviation}"

    @property
    def title(self) -> str:
        return f"{self.matchup}, {self.date}" if self.date else self.matchup


class _Versions(msgspec.Struct):
    format: int
    labels_version: int = 0


def check_version(content: bytes, what: str) -> None:
    """Refuse a stored JSON document from a newer Q-Ball. Call this before decoding the rest."""
    versions = msgspec.json.decode(content, type=_Versions)
    if versions.format > FORMAT or versions.labels_version > LABELS_VERSION:
        raise NewerFormatError(f"{what} was stored by a newer Q-Ball: upgrade to open it.")


@contextmanager
def opened(path: Path) -> Iterator[tuple[GameInfo, zipfile.ZipFile]]:
    """Open a stored game. Any failure in the block, other than the system's, is reported as damage."""
    try:
        with zipfile.ZipFile(path) as parts:
            content = parts.read(INFO)
            check_version(content, f"Game {path.stem}")
            info = msgspec.json.decode(content, type=GameInfo)
            if info.game_id != path.stem:
                raise LibraryError(
                    f"{path.name} holds game {info.game_id}: it was renamed. Name it back, or remove it."
                )
            yield info, parts
    except (FileNotFoundError, NotADirectoryError):
        raise MissingGameError(f"Game {path.stem} is not in this library.") from None
    except Exception as error:  # zipfile, msgspec and pyarrow each have several of their own
        if isinstance(error, QBallError) or is_out_of_memory(error):
            raise
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):  # EINVAL: a bad offset
            raise UnreadableError(f"Game {path.stem} cannot be opened: {error.strerror}.") from None
        raise MissingGameError(
            f"Game {path.stem} is damaged: import or fetch it again, or remove it."
        ) from error


def read_players(parts: zipfile.ZipFile) -> dict[int, Player]:
    players = msgspec.json.decode(parts.read(PLAYERS), type=list[Player])
    return {player.player_id: without_nba_namesake(player) for player in players}


def with_revision(info: GameInfo, parts: Mapping[str, bytes]) -> GameInfo:
    """`info` with the revision of this content."""
    digest = hashlib.sha256(msgspec.json.encode(info))
    for content in parts.values():
        digest.update(content)
    return msgspec.structs.replace(info, revision=digest.hexdigest()[:16])


def write(path: Path, info: GameInfo, parts: Mapping[str, bytes]) -> None:
    with replacing(path) as file, zipfile.ZipFile(file, "w") as container:
        for name, content in {INFO: msgspec.json.encode(info), **parts}.items():
            undated = zipfile.ZipInfo(name)  # so that the same game is the same bytes
            container.writestr(undated, content)
