"""The list of public games."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from qball.paths import ASSETS


@dataclass(frozen=True)
class PublicGame:
    game_id: str
    date: str
    away: str
    home: str
    archive_path: str
    archive_git_sha1: str
    play_by_play_git_sha1: str  # "" where the source has none

    @property
    def title(self) -> str:
        return f"{self.away} at {self.home}, {self.date}"


@cache
def public_games(path: Path = ASSETS / "public_games.csv") -> dict[str, PublicGame]:
    """The catalogue, by game id."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["game_id"]: PublicGame(**row) for row in csv.DictReader(file)}
