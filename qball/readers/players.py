"""The players table: names, heights, weights and positions."""

import re
from dataclasses import dataclass

from qball import league
from qball.errors import InputError
from qball.game import Player
from qball.readers.tables import Columns, Layout, distinct_records, require_filled

# The other names are those of the NBA's CommonPlayerInfo, CommonTeamRoster and PlayerIndex.
LAYOUT = Layout(
    "a players table",
    whole=("PLAYER_ID", "TEAM_ID"),
    decimal=("PLAYER_WEIGHT",),
    text=("PLAYER_HEIGHT", "PLAYER_NAME", "FIRST_NAME", "LAST_NAME", "POSITION", "JERSEY"),
    optional=("TEAM_ID", "PLAYER_WEIGHT", "PLAYER_NAME", "FIRST_NAME", "LAST_NAME", "POSITION", "JERSEY"),
    aliases=(
        ("PLAYER_ID", "PERSON_ID"),
        ("PLAYER_WEIGHT", "WEIGHT"),
        ("PLAYER_HEIGHT", "HEIGHT"),
        ("PLAYER_NAME", "DISPLAY_FIRST_LAST", "PLAYER"),
        ("FIRST_NAME", "PLAYER_FIRST_NAME"),
        ("LAST_NAME", "PLAYER_LAST_NAME"),
        ("JERSEY", "NUM", "JERSEY_NUMBER"),
    ),
)
_FEET_AND_INCHES = re.compile(r"([4-8]) ?(?:-|'|’|′|ft) ?(\d|0\d|1[01]) ?(?:\"|''|”|″|in)?")
_INCHES = re.compile(r"([5-9]\d)(?:[.,](\d+))?")
_POUNDS = (120, 450)  # a weight in kilograms is nearly always below this


@dataclass(frozen=True)
class PlayersTable:
    players: dict[int, Player]


def read(columns: Columns) -> PlayersTable:
    require_filled(columns, "PLAYER_ID")
    players = {}
    for row in distinct_records(columns):
        number, pounds, team_id = row["PLAYER_ID"], row["PLAYER_WEIGHT"], row["TEAM_ID"]
        if not 0 < number <= league.MAX_ID:
            raise InputError(f"{number:.0f} is not a player id.")
        player_id = int(number)
        if pounds and (pounds < _POUNDS[0] or pounds > _POUNDS[1]):
            raise InputError(f"player {player_id} weighs {pounds:g}, which cannot be pounds.")
        players[player_id] = Player(
            player_id,
            row["PLAYER_NAME"]
            or f"{row['FIRST_NAME']} {row['LAST_NAME']}".strip()
            or league.unnamed(player_id),
            team_id=int(team_id) if 0 < team_id <= league.MAX_ID else 0,
            jersey=row["JERSEY"].removesuffix(".0"),
            position=league.position_of(row["POSITION"]),
            height_inches=_inches(row["PLAYER_HEIGHT"], player_id),
            weight_pounds=float(pounds) if pounds > 0 else None,
        )
    return PlayersTable(players)


def _inches(height: str, player_id: int) -> float | None:
    if not height:
        return None
    if match := _FEET_AND_INCHES.fullmatch(height):
        return 12.0 * int(match[1]) + int(match[2])
    if match := _INCHES.fullmatch(height):
        return float(f"{match[1]}.{match[2] or 0}")
    raise InputError(
        f"the height of player {player_id} is “{height[:40]}”, neither 6-11 nor 83 inches; "
        "if a spreadsheet made a date of it, format that column as text."
    )
