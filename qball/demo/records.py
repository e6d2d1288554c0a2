"""The records of scripted plays: the exact truth, for tests, and a realistic play-by-play."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from qball import court
from qball.demo.ball import rebounder
from qball.demo.playbook_files import rosters
from qball.demo.playbook_format import Pass, ScriptedTouch
from qball.demo.run import ScriptedRun
from qball.game import AWAY, HOME
from qball.league import PERIOD_SECONDS

LOG_LAG_SECONDS = 0.8  # a real scorekeeper is always a little late
REBOUND_SECONDS = 1.0
_SHOT_WORDS = {"jump_shot": "Jump Shot", "layup": "Layup", "dunk": "Dunk", "hook_shot": "Hook Shot"}
_BLANK_ROW = dict.fromkeys(
    ["team_id", "player_id", "other_player_id", "value", "points", "attempt", "attempts"], 0
)


def truth(runs: Sequence[ScriptedRun]) -> pd.DataFrame:
    """A row for each pass and shot, under the column names of `Plays.actions`."""
    rows = []
    for possession_id, run in enumerate(runs):
        for touch in run.play.touches():
            event, spot = touch.event, _release_spot(run, touch)
            passed = isinstance(event, Pass)
            rows.append(
                {
                    "possession_id": possession_id,
                    "period": run.period,
                    "game_clock": float(run.clock(event.at)),
                    "time": run.start + event.at,
                    "team_id": rosters()[run.side].team_id,
                    "player_id": run.player_id(touch.player),
                    "action": "pass" if passed else event.style,
                    "receiver_id": run.player_id(event.to) if isinstance(event, Pass) else None,
                    "completed": not (isinstance(event, Pass) and event.stolen_by),
                    "x": spot[0],
                    "y": spot[1],
                    "points": 0 if isinstance(event, Pass) else event.made * _shot_value(spot),
                }
            )
    return pd.DataFrame(rows).astype({"receiver_id": "Int64"})


def play_by_play(runs: Sequence[ScriptedRun]) -> pd.DataFrame:
    """The table of `Game.play_by_play`."""
    rows: list[dict[str, Any]] = []
    score = {HOME: 0, AWAY: 0}
    for run in runs:
        events = list(_ending(run))
        if not rows or rows[-1]["period"] != run.period:
            events.insert(0, {"kind": "period_start", "game_clock": PERIOD_SECONDS, "description": ""})
        for event in events:
            score[run.side] += event.get("points", 0)
            place = {"event_number": len(rows), "period": run.period, "detail": ""}
            rows.append(place | _BLANK_ROW | event | {"home_score": score[HOME], "away_score": score[AWAY]})
    return pd.DataFrame(rows)


def _ending(run: ScriptedRun) -> Iterator[dict[str, Any]]:
    *earlier, last = run.play.touches()
    event, logged = last.event, last.arrival + LOG_LAG_SECONDS
    row = {
        "game_clock": np.floor(run.clock(logged)),
        "team_id": rosters()[run.side].team_id,
        "player_id": run.player_id(last.player),
    }
    if isinstance(event, Pass):
        yield row | {
            "kind": "turnover",
            "detail": "bad_pass",
            "other_player_id": run.player_id(event.stolen_by),
            "description": f"{last.player} Bad Pass Turnover ({event.stolen_by} STEAL)",
        }
        return
    spot = _release_spot(run, last)
    value, assist = _shot_value(spot), earlier[-1].player if earlier and event.made else None
    words = [
        "" if event.made else "MISS",
        f"{last.player} {court.rim_distance(spot):.0f}'",
        "3PT" if value == 3 else "",
        _SHOT_WORDS[event.style],
        f"({assist} AST)" if assist else "",
    ]
    yield row | {
        "kind": "shot",
        "detail": event.style,
        "value": value,
        "points": value * event.made,
        "other_player_id": run.player_id(assist),
        "description": " ".join(filter(None, words)),
    }
    if not event.made:
        name = run.play.defenders[rebounder(run.players[-1, 5:])]
        yield {
            "kind": "rebound",
            "game_clock": np.floor(run.clock(logged + REBOUND_SECONDS)),
            "team_id": rosters()[1 - run.side].team_id,
            "player_id": run.player_id(name),
            "description": f"{name} REBOUND",
        }


def _release_spot(run: ScriptedRun, touch: ScriptedTouch) -> np.ndarray:
    return court.xy_of(run.at(run.players[:, run.play.ten.index(touch.player)], touch.event.at))


def _shot_value(spot: np.ndarray) -> int:
    return 3 if court.beyond_arc(spot) > 0 else 2
