"""PlayByPlayV2, from CSV or JSON."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from qball import league
from qball.errors import InputError
from qball.game import Player
from qball.readers import logs, play_by_play
from qball.readers.play_by_play import PlayByPlay, Row
from qball.readers.tables import Columns, Layout, distinct_records, each_game, require_filled

_PEOPLE = ("PLAYER1", "PLAYER2", "PLAYER3")
_IDS = tuple(f"{person}_{part}" for person in _PEOPLE for part in ("ID", "TEAM_ID"))
_NAMES = tuple(f"{person}_NAME" for person in _PEOPLE)
LAYOUT = Layout(
    "PlayByPlayV2",
    whole=("GAME_ID", "EVENTNUM", "EVENTMSGTYPE", "EVENTMSGACTIONTYPE", "PERIOD", *_IDS),
    text=("PCTIMESTRING", "HOMEDESCRIPTION", "NEUTRALDESCRIPTION", "VISITORDESCRIPTION", "SCORE", *_NAMES),
    optional=(
        "GAME_ID",
        "NEUTRALDESCRIPTION",
        "SCORE",
        "PLAYER2_TEAM_ID",
        "PLAYER3_ID",
        "PLAYER3_TEAM_ID",
        *_NAMES,
    ),
)

_MADE, _MISSED = 1, 2
_KINDS = {
    _MADE: "shot",
    _MISSED: "shot",
    3: "free_throw",
    4: "rebound",
    5: "turnover",
    6: "foul",
    7: "violation",
    8: "substitution",
    9: "timeout",
    10: "jump_ball",
    12: "period_start",
    13: "period_end",
}
# What EVENTMSGACTIONTYPE means, in PlayByPlayV3's words. A foul's own text is abbreviated, or missing.
_ACTIONS = {
    "foul": {2: "shooting", 29: "shooting", 3: "loose ball", 4: "offensive", 26: "offensive", 9: "clear path"}
    | dict.fromkeys((14, 15), "flagrant")
    | dict.fromkeys((11, 12, 13, 16, 17, 18, 19, 25, 30), "technical"),
    "free_throw": {10: "1 of 1", 11: "1 of 2", 12: "2 of 2", 13: "1 of 3", 14: "2 of 3", 15: "3 of 3"}
    | {16: "technical"},
    "turnover": {1: "bad pass", 2: "lost ball", 5: "foul", 37: "foul", 11: "shot clock"},
}
_SCORE = re.compile(r"(\d{1,3}) ?- ?(\d{1,3})")


def read(columns: Columns) -> Iterator[PlayByPlay | InputError]:
    require_filled(columns, "EVENTNUM", "EVENTMSGTYPE", "PERIOD")
    return each_game(columns, "GAME_ID", _read_game)


def _read_game(game_id: str, game: Columns) -> PlayByPlay:
    play_by_play.check_size(len(game["PERIOD"]))
    records = distinct_records(game)
    clocks = play_by_play.clock_seconds([record["PCTIMESTRING"] for record in records])
    rows = list(map(_row, records, clocks))
    at_home: Counter[int] = Counter()
    players = {}
    for record, row in zip(records, rows, strict=True):
        at_home[row.team_id] += bool(record["HOMEDESCRIPTION"]) - bool(record["VISITORDESCRIPTION"])
        for person in _PEOPLE:
            team_id, player_id = play_by_play.team_and_player(
                record[f"{person}_ID"], record[f"{person}_TEAM_ID"]
            )
            if player_id and record[f"{person}_NAME"]:
                players[player_id] = Player(player_id, record[f"{person}_NAME"], team_id)
    return logs.build_log(game_id, logs.in_order_of_play(rows), players, at_home)


def _row(record: dict[str, Any], clock: float) -> Row:
    code = int(record["EVENTMSGTYPE"])
    kind = _KINDS.get(code, "other")
    texts = [record[f"{side}DESCRIPTION"] for side in ("HOME", "NEUTRAL", "VISITOR")]
    # The other team's block or steal comes second.
    description = "; ".join(
        sorted(filter(None, texts), key=lambda text: " BLOCK (" in text or " STEAL (" in text)
    )
    words = _ACTIONS.get(kind, {}).get(record["EVENTMSGACTIONTYPE"], "" if kind == "foul" else description)
    team_id, player_id = play_by_play.team_and_player(record["PLAYER1_ID"], record["PLAYER1_TEAM_ID"])
    other = record["PLAYER3_ID" if code == _MISSED else "PLAYER2_ID"]
    row = Row(
        event_number=int(record["EVENTNUM"]),
        period=int(record["PERIOD"]),
        game_clock=clock,
        description=description,
        kind=kind,
        detail=play_by_play.detail_of(kind, words),
        team_id=team_id,
        player_id=player_id,
        other_player_id=int(other) if 0 < other < league.FIRST_TEAM_ID else 0,
    )
    # A spreadsheet makes dates of some scores; `logs.build_log` adds those up from the points.
    if score := _SCORE.fullmatch(record["SCORE"]):
        row.away_score, row.home_score = int(score[1]), int(score[2])
    if kind == "shot":
        play_by_play.score_shot(row, made=code == _MADE)
    elif kind == "free_throw":
        play_by_play.score_free_throw(row, words)
    return row
