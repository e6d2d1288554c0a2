"""PlayByPlayV3, as JSON or as a flat CSV. A row names one player, so the second has to be inferred."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from qball import league
from qball.errors import InputError
from qball.game import Player
from qball.readers import logs, play_by_play
from qball.readers.play_by_play import PlayByPlay, Row
from qball.readers.tables import Columns, Layout, distinct_records, each_game, require_filled

LAYOUT = Layout(
    "PlayByPlayV3",
    whole=("actionNumber", "period", "teamId", "personId", "gameId", "scoreHome", "scoreAway", "shotValue"),
    text=("clock", "description", "actionType", "subType", "location", "playerName", "playerNameI"),
    optional=("gameId", "scoreHome", "scoreAway", "shotValue", "playerNameI"),
)

_KINDS = {
    "made shot": "shot",
    "missed shot": "shot",
    "free throw": "free_throw",
    "rebound": "rebound",
    "turnover": "turnover",
    "foul": "foul",
    "violation": "violation",
    "substitution": "substitution",
    "timeout": "timeout",
    "jump ball": "jump_ball",
}
_PERIOD_KINDS = {"start": "period_start", "end": "period_end"}
_SECOND_PERSON = {"shot": re.compile(r"\(([^()]+) \d+ AST\)"), "substitution": re.compile(r"SUB: (.+) FOR ")}
_MAX_SCORE = 999


def read(columns: Columns) -> Iterator[PlayByPlay | InputError]:
    require_filled(columns, "actionNumber", "period")
    return each_game(columns, "gameId", _read_game)


def _read_game(game_id: str, game: Columns) -> PlayByPlay:
    play_by_play.check_size(len(game["period"]))
    records = distinct_records(game)
    rows = list(map(_row, records, play_by_play.clock_seconds([record["clock"] for record in records])))
    at_home: Counter[int] = Counter()
    players: dict[int, Player] = {}
    called: dict[tuple[int, str], set[int]] = defaultdict(set)
    for record, row in zip(records, rows, strict=True):
        at_home[row.team_id] += {"h": 1, "v": -1}.get(record["location"].lower(), 0)
        if row.player_id and record["playerName"]:
            players[row.player_id] = Player(
                row.player_id, record["playerNameI"] or record["playerName"], row.team_id
            )
            for name in (record["playerName"], record["playerNameI"]):
                called[row.team_id, league.fold(name)].add(row.player_id)

    parents = {
        row.event_number: row for record, row in zip(records, rows, strict=True) if record["actionType"]
    }
    kept = []
    for record, row in zip(records, rows, strict=True):
        parent = parents.get(row.event_number)
        if parent is None or record["actionType"]:
            kept.append(row)
        elif parent.other_player_id != row.player_id:  # a steal or block repeats its parent's number
            parent.other_player_id = row.player_id
            parent.description += f"; {row.description}"
    kept = logs.in_order_of_play(kept)
    for index, row in enumerate(kept):
        if row.kind == "foul":
            row.other_player_id = _fouled(row, kept[index + 1 :])
        elif row.kind in _SECOND_PERSON and (named := _SECOND_PERSON[row.kind].search(row.description)):
            row.other_player_id = _teammate(named[1], row, called, players)
    return logs.build_log(game_id, kept, players, at_home)


def _row(record: dict[str, Any], clock: float) -> Row:
    action, sub_type = record["actionType"].lower(), record["subType"].lower()
    kind = _PERIOD_KINDS.get(sub_type, "other") if action == "period" else _KINDS.get(action, "other")
    words = sub_type if kind == "foul" else f"{sub_type} {record['description']}"
    team_id, player_id = play_by_play.team_and_player(record["personId"], record["teamId"])
    row = Row(
        event_number=int(record["actionNumber"]),
        period=int(record["period"]),
        game_clock=clock,
        description=record["description"],
        kind=kind,
        detail=play_by_play.detail_of(kind, words),
        team_id=team_id,
        player_id=player_id,
    )
    if 0 < record["scoreHome"] + record["scoreAway"] <= _MAX_SCORE:  # rows that score nothing may show 0 - 0
        row.home_score, row.away_score = int(record["scoreHome"]), int(record["scoreAway"])
    if kind == "shot":
        play_by_play.score_shot(row, made=action == "made shot", three=record["shotValue"] == 3)
    elif kind == "free_throw":
        play_by_play.score_free_throw(row, words)
    return row


def _fouled(foul: Row, later: list[Row]) -> int:
    """Whoever takes the next free throw, other than a technical, before the clock moves."""
    if foul.detail in ("technical", "offensive"):
        return 0
    for row in later:
        if (row.period, row.game_clock) != (foul.period, foul.game_clock):
            break
        if row.kind == "free_throw" and row.detail != "technical" and row.team_id != foul.team_id:
            return row.player_id
    return 0


def _teammate(
    name: str, row: Row, called: dict[tuple[int, str], set[int]], players: dict[int, Player]
) -> int:
    """The one teammate whom the text can mean by "Green", "J. Green" or "Ja. Green"; else 0."""
    name = league.fold(name)
    ids = called.get((row.team_id, name), set())
    if not ids and ". " in name:
        start, surname = name.split(". ", 1)
        known = league.known_players() if league.is_nba(row.team_id) else {}
        namesakes = called.get((row.team_id, surname), set())
        ids = {id_ for id_ in namesakes if league.fold(known.get(id_, players[id_]).name).startswith(start)}
        ids = ids or (namesakes if len(namesakes) == 1 else set())
    ids = ids - {row.player_id}
    return next(iter(ids)) if len(ids) == 1 else 0
