"""Plain facts about the league: its periods and clocks, teams and colours, players, and game ids."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from qball.errors import InputError
from qball.game import Player, Team
from qball.paths import ASSETS

if TYPE_CHECKING:  # listing games must not pay for this import
    import numpy as np

DEMO_GAME_ID = "demo"  # no real game's id has letters
PERIOD_SECONDS, OVERTIME_SECONDS, REGULAR_PERIODS = 720.0, 300.0, 4
SHOT_CLOCK_SECONDS = 24.0
FREE_THROW_RATE = 0.755  # in the shipped model's training games
SPRINT_SPEED = 22.0  # ft/s; real players exceed it in about one frame in a thousand
FIRST_TEAM_ID = 1610612737
# In the order of their ids, which run on from the first.
_TEAMS = (
    ("ATL", "Atlanta Hawks", "#E03A3E", "#C1D32F"),
    ("BOS", "Boston Celtics", "#007A33", "#BA9653"),
    ("CLE", "Cleveland Cavaliers", "#860038", "#FDBB30"),
    ("NOP", "New Orleans Pelicans", "#0C2340", "#B4975A"),
    ("CHI", "Chicago Bulls", "#CE1141", "#111111"),
    ("DAL", "Dallas Mavericks", "#00538C", "#B8C4CA"),
    ("DEN", "Denver Nuggets", "#4D90CD", "#FDB927"),
    ("GSW", "Golden State Warriors", "#1D428A", "#FFC72C"),
    ("HOU", "Houston Rockets", "#CE1141", "#C4CED4"),
    ("LAC", "Los Angeles Clippers", "#C8102E", "#1D428A"),
    ("LAL", "Los Angeles Lakers", "#552583", "#FDB927"),
    ("MIA", "Miami Heat", "#98002E", "#F9A01B"),
    ("MIL", "Milwaukee Bucks", "#00471B", "#EEE1C6"),
    ("MIN", "Minnesota Timberwolves", "#236192", "#78BE20"),
    ("BKN", "Brooklyn Nets", "#111111", "#F2F2F2"),
    ("NYK", "New York Knicks", "#006BB6", "#F58426"),
    ("ORL", "Orlando Magic", "#0077C0", "#C4CED4"),
    ("IND", "Indiana Pacers", "#002D62", "#FDBB30"),
    ("PHI", "Philadelphia 76ers", "#006BB6", "#ED174C"),
    ("PHX", "Phoenix Suns", "#1D1160", "#E56020"),
    ("POR", "Portland Trail Blazers", "#E03A3E", "#111111"),
    ("SAC", "Sacramento Kings", "#5A2D81", "#8E9AA0"),
    ("SAS", "San Antonio Spurs", "#111111", "#C4CED4"),
    ("OKC", "Oklahoma City Thunder", "#007AC1", "#EF3B24"),
    ("TOR", "Toronto Raptors", "#CE1141", "#111111"),
    ("UTA", "Utah Jazz", "#002B5C", "#F9A01B"),
    ("MEM", "Memphis Grizzlies", "#5D76A9", "#F5B112"),
    ("WAS", "Washington Wizards", "#002B5C", "#E31837"),
    ("DET", "Detroit Pistons", "#1D42BA", "#C8102E"),
    ("CHA", "Charlotte Hornets", "#00788C", "#1D1160"),
)
TEAMS = {team_id: Team(team_id, *row[:2]) for team_id, row in enumerate(_TEAMS, FIRST_TEAM_ID)}
_COLOURS = {team_id: row[2:] for team_id, row in enumerate(_TEAMS, FIRST_TEAM_ID)}
_NEUTRAL_COLOURS = ("#475569", "#E2E8F0")
MAX_ID = 2**31 - 1


def elapsed(period: np.ndarray, clock: np.ndarray) -> np.ndarray:
    """Seconds of game clock since the opening tip."""
    overtimes = (period - REGULAR_PERIODS) * (period > REGULAR_PERIODS)
    return (period - overtimes) * PERIOD_SECONDS + overtimes * OVERTIME_SECONDS - clock


def period_name(period: int) -> str:
    overtime = period - REGULAR_PERIODS
    return f"Q{period}" if overtime < 1 else "OT" if overtime == 1 else f"{overtime}OT"


def clock_text(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02d}"


def when(period: int, clock: float) -> str:
    return f"{period_name(period)} {clock_text(clock)}"


def team(team_id: int) -> Team:
    """An NBA team, or a placeholder for any other id."""
    return TEAMS.get(team_id) or Team(team_id, f"T{team_id % 100:02d}", f"Team {team_id}")


def find_team(text: str, teams: Collection[Team] = TEAMS.values()) -> Team:
    """The one team that "GSW", "warriors" or "Golden State" means."""
    wanted = fold(text).strip()
    found = [team for team in teams if wanted == team.abbreviation.lower()]
    found = found or [team for team in teams if f" {wanted} " in f" {fold(team.name)} "]
    if len(found) != 1:
        choices = sorted(team.abbreviation for team in found or teams)
        raise InputError(f"“{text[:40]}” is not one team; choose from {', '.join(choices)}.")
    return found[0]


def team_colours(team_id: int) -> tuple[str, str]:
    """Primary and secondary, as hex."""
    return _COLOURS.get(team_id, _NEUTRAL_COLOURS)


@cache
def known_players() -> dict[int, Player]:
    """The players of 2015-16, by id."""
    with (ASSETS / "players.csv").open(encoding="utf-8", newline="") as file:
        return {
            int(row["player_id"]): Player(
                player_id=int(row["player_id"]),
                name=row["name"],
                team_id=int(row["team_id"] or 0),
                jersey=row["jersey"],
                position=row["position"],
                height_inches=float(row["height_inches"] or 0) or None,
                weight_pounds=float(row["weight_pounds"] or 0) or None,
            )
            for row in csv.DictReader(file)
        }


def is_nba(team_id: int) -> bool:
    """Whether a team's players have NBA ids. A player with no team is assumed to."""
    return team_id == 0 or team_id in TEAMS


def known_player(player_id: int, team_id: int) -> Player | None:
    """What is known of a player of that team. In another league, the same id is someone else."""
    return known_players().get(player_id) if is_nba(team_id) else None


def player_key(player_id: int, team_id: int) -> int:
    """The id used in models, scenes and scores: his own, unless he is of another league and it clashes."""
    return MAX_ID - player_id if not is_nba(team_id) and player_id in known_players() else player_id


def own_id(key: int) -> int:
    """From a `player_key` back to the id in his own league's files."""
    return MAX_ID - key if key > FIRST_TEAM_ID and MAX_ID - key in known_players() else key


def by_key(players: Mapping[int, Player]) -> dict[int, Player]:
    """The same players, each with his `player_key` for an id."""
    keyed = ((player_key(id_, player.team_id), player) for id_, player in players.items())
    return {
        key: player if key == player.player_id else replace(player, player_id=key) for key, player in keyed
    }


def without_nba_namesake(player: Player) -> Player:
    """Remove the name and size that older stored games copied from the NBA player with the same id."""
    namesake = None if is_nba(player.team_id) else known_players().get(player.player_id)
    if namesake is None:
        return player
    named = player.name == namesake.name
    built = (player.height_inches, player.weight_pounds) == (namesake.height_inches, namesake.weight_pounds)
    return replace(
        player,
        name=unnamed(player.player_id) if named else player.name,
        position="" if named and player.position == namesake.position else player.position,
        height_inches=None if built else player.height_inches,
        weight_pounds=None if built else player.weight_pounds,
    )


def unnamed(player_id: int) -> str:
    """What a player is called until some file names him."""
    return f"Player {own_id(player_id)}"


def completed(player: Player, other: Player | None) -> Player:
    """`player`, with his missing fields filled in from another record of him."""
    if other is None:
        return player
    named = player.name not in ("", unnamed(player.player_id))
    same_team = not player.team_id or other.team_id in (0, player.team_id)  # a trade changes his number
    return replace(
        player,
        name=player.name if named else other.name or player.name,
        team_id=player.team_id or other.team_id,
        jersey=player.jersey or (other.jersey if same_team else ""),
        position=player.position or other.position,
        height_inches=player.height_inches or other.height_inches,
        weight_pounds=player.weight_pounds or other.weight_pounds,
    )


def farthest_move(seconds: np.ndarray | float, ball: bool) -> np.ndarray | float:
    """Feet that are possible in this time: the cameras' jitter, plus a hard pass or a sprint."""
    return 6.0 + 100.0 * seconds if ball else 3.0 + 26.0 * seconds


def fold(text: str) -> str:
    """Lower case with no accents, so that "jokic" finds Jokić."""
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)).casefold()


def game_id_of(value: str | float) -> str:
    """The ten-character id, also where a spreadsheet dropped its zeros or made it a float."""
    try:
        number = float(value)
    except (ValueError, OverflowError):
        number = 0.0
    if not (0 < number < 1e10 and number.is_integer()):
        raise InputError(f"“{str(value)[:40]}” is not a game id, which is a number like 0021500177.")
    return f"{int(number):010d}"


def position_of(text: str) -> str:
    """G, F, C or two of them, from "Guard-Forward", "G/F", "PG" and the like; "" for anything else."""
    words = re.findall(r"\b(?:[ps]?([gf])|(c)|(g)uard|(f)orward|(c)ent(?:er|re))\b", text.lower())
    return "-".join(list(dict.fromkeys("".join(word).upper() for word in words))[:2])
