"""The list of public games."""

import csv
import os
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

from qball.errors import InputError
from qball.game import Team
from qball.league import TEAMS, game_id_of
from qball.paths import ASSETS

PUBLIC_SOURCE = (
    "https://raw.githubusercontent.com/sealneaward/nba-movement-data/5c9ee6e1387e052c19ab2d22e12120c2210cbe54"
)
FIRST_GAME_ID = "0021500177"  # Warriors at Clippers: a comeback from 23 down, and almost all of it tracked
CREDIT = (
    "Tracking by STATS SportVU for the NBA, and play-by-play by the NBA's scorers, from the public copy in "
    "sealneaward/nba-movement-data on GitHub. Nobody has licensed it for redistribution."
)


@dataclass(frozen=True)
class PublicGame:
    game_id: str
    date: str
    away: str
    home: str
    archive_path: str
    archive_git_sha1: str
    play_by_play_git_sha1: str

    @property
    def title(self) -> str:
        return f"{self.away} at {self.home}, {self.date}"


def public_games(path: Path | None = None) -> dict[str, PublicGame]:
    """The catalogue by game id: a mirror's own, at `path` or `QBALL_CATALOGUE`, or the one that ships."""
    own = path or os.environ.get("QBALL_CATALOGUE")
    return _read(Path(own)) if own else shipped_games()


def listed_date(game_id: str, teams: Iterable[Team]) -> str:
    """A public game's date, or "". Another league may use the same id for a game of its own."""
    listed = shipped_games().get(game_id)
    return listed.date if listed and all(team.team_id in TEAMS for team in teams) else ""


def select(
    games: Iterable[PublicGame], team: str | None, start: str = "", end: str = "9999"
) -> list[PublicGame]:
    """The games of a team (by abbreviation; None for all) from one ISO date to another."""
    return [game for game in games if team in (None, game.home, game.away) and start <= game.date <= end]


@cache
def shipped_games() -> dict[str, PublicGame]:
    return _read(ASSETS / "public_games.csv")


def _read(path: Path) -> dict[str, PublicGame]:
    names = [column.name for column in fields(PublicGame)]
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = [[row[name].strip() for name in names] for row in csv.DictReader(file)]
    except OSError as error:
        raise InputError(f"{path.name}: it cannot be opened ({error.strerror}).") from None
    except (KeyError, AttributeError, UnicodeError, csv.Error):
        raise InputError(f"{path.name}: a catalogue is a CSV with the columns {', '.join(names)}.") from None
    return {game_id_of(number): PublicGame(game_id_of(number), *rest) for number, *rest in rows}
