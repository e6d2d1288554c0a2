"""The play-by-play (the *log*) in one form for every layout. `game.Game` describes its columns."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from qball import league
from qball.errors import InputError
from qball.game import Player
from qball.league import PERIOD_SECONDS

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS = 5000  # a game has about 470
_CLOCK = re.compile(r"(?:PT)?(\d{1,2})[:M](\d{1,2}(?:[.,]\d+)?)S?(?::(\d\d(?:[.,]\d+)?))? ?([AP]M)?", re.I)
_DOTTED_CLOCK = re.compile(r"\d{1,2}(\.\d\d){1,2}")  # as Finnish and Danish spreadsheets write a time
_ATTEMPT = re.compile(r"\b(\d) of (\d)\b")
_MISS = re.compile(r"\bMISS\b", re.I)
# For each kind of row: a pattern for each of its details, and the default detail.
_DETAILS = {
    "shot": ({"dunk": r"\bdunk", "layup": r"\blayup", "hook_shot": r"\bhook\b"}, "jump_shot"),
    "free_throw": ({"technical": "technical", "flagrant": "flagrant", "clear_path": "clear path"}, "regular"),
    "foul": (
        {
            "technical": "tech|defense 3 second|delay|taunt|too many|excess timeout|non-unsportsmanlike",
            "shooting": "shooting",
            "offensive": "offensive",
            "flagrant": "flagrant",
            "clear_path": "clear path",
            "loose_ball": "loose ball",
        },
        "personal",
    ),
    "turnover": (
        {
            "bad_pass": "bad pass",
            "lost_ball": "lost ball",
            "offensive_foul": r"\bfoul\b",
            "shot_clock": "shot clock",
        },
        "other",
    ),
}


@dataclass(frozen=True)
class PlayByPlay:
    game_id: str  # "" where the file does not say
    table: pd.DataFrame
    players: dict[int, Player]
    home_team_id: int  # 0 where the file does not say

    @property
    def team_ids(self) -> set[int]:
        return set(self.table["team_id"].tolist()) - {0}


@dataclass
class Row:
    event_number: int
    period: int
    game_clock: float
    description: str
    kind: str
    detail: str
    team_id: int
    player_id: int
    other_player_id: int = 0
    value: int = 0
    points: int = 0
    attempt: int = 0
    attempts: int = 0
    home_score: int = -1  # until `logs.build_log`, -1 where the row shows no score
    away_score: int = -1

    @property
    def shows_score(self) -> bool:
        return min(self.home_score, self.away_score) >= 0


def detail_of(kind: str, words: str) -> str:
    patterns, otherwise = _DETAILS.get(kind, ({}, ""))
    return next(
        (detail for detail, pattern in patterns.items() if re.search(pattern, words, re.I)), otherwise
    )


def team_and_player(person_id: float, team_id: float) -> tuple[int, int]:
    """(team id, player id). A team's rebound has its id in the player's column, and a referee has no team."""
    person, team = (int(id_) if 0 < id_ <= league.MAX_ID else 0 for id_ in (person_id, team_id))
    if person in league.TEAMS or person == team:
        return person, 0
    return (team, person) if team else (0, 0)


def score_shot(row: Row, made: bool, three: bool = False) -> None:
    row.value = 3 if three or "3PT" in row.description.upper() else 2
    row.points = row.value * made


def score_free_throw(row: Row, words: str) -> None:
    """Made unless its text says MISS. `logs.build_log` later checks that against the score."""
    numbered = _ATTEMPT.search(words)
    row.attempt, row.attempts = (int(numbered[1]), int(numbered[2])) if numbered else (1, 1)
    row.value = 1
    row.points = int(not _MISS.search(row.description) if row.description else row.shows_score)


def clock_seconds(texts: Sequence[str]) -> list[float]:
    """Seconds left, from 11:39, PT11M39.00S, or a spreadsheet's 11:39:00 AM, 0:11:39 or 11.39."""
    fractions_of_a_day = all(text.startswith("0.") and text.count(".") == 1 for text in texts)
    if all(map(_DOTTED_CLOCK.fullmatch, texts)) and not fractions_of_a_day:
        texts = [text.replace(".", ":") for text in texts]
    parts = []
    for text in texts:
        if not (match := _CLOCK.fullmatch(text)):
            raise InputError(f"its clock reads “{text[:40]}” where minutes and seconds like 11:39 belong.")
        first, second, third = (float((part or "nan").replace(",", ".")) for part in match.groups()[:3])
        parts.append((0.0 if first == 12 and (match[4] or "").upper() == "AM" else first, second, third))
    with_hours = any(third > 0 for _, _, third in parts)
    seconds = [
        3600 * first + 60 * second + third if with_hours and third >= 0 else 60 * first + second
        for first, second, third in parts
    ]
    if max(seconds) > PERIOD_SECONDS:
        raise InputError(
            f"its clock reads “{texts[seconds.index(max(seconds))]}”, which is longer than a period."
        )
    return seconds


def check_size(count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(f"it has more than the limit of {MAX_ROWS:,} play-by-play rows for one game.")
