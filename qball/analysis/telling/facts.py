"""What a telling is made from: a possession's events, passes and finish. A player is his id, or 0."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from qball import court
from qball.game import NOBODY, SHOT_ENDINGS, Game, Plays
from qball.plays.intentional_fouls import intentional_fouls
from qball.plays.second_chances import second_chances


@dataclass(frozen=True)
class Event:
    """A row of `Plays.events`, with its players by role."""

    event: str
    frame: int
    start_frame: int
    end_frame: int
    time: float
    end_time: float
    handler_id: int
    screener_id: int = 0
    defender_id: int = 0
    other_defender_id: int = 0
    coverage: str = ""
    screener_coverage: str = ""
    screener_move: str = ""


@dataclass(frozen=True)
class Pass:
    frame: int
    time: float
    catch_time: float
    passer_id: int
    receiver_id: int  # 0 where it did not arrive
    rim_feet: float  # of the passer
    peak_feet: float  # the ball's greatest height


@dataclass(frozen=True)
class Finish:
    ending: str  # as in `Plays.possessions`; or "unfinished", for a run that stops with the ball in hand
    frame: int  # NOBODY where it is not tracked
    time: float
    player_id: int = 0
    spot: tuple[float, float] | None = None
    three: bool = False
    made: bool | None = None  # None where the result is unknown
    detail: str = ""  # the scorer's kind of shot or turnover; "intentional" for such a foul
    description: str = ""  # the scorer's
    other_player_id: int = 0  # who assisted, blocked or stole
    is_guess: bool = False  # a turnover that only the tracking suggests


@dataclass(frozen=True)
class Facts:
    finish: Finish
    events: list[Event] = field(default_factory=list)  # this and `passes` are in order of play
    passes: list[Pass] = field(default_factory=list)
    second_chance: bool = False
    start_time: float = 0.0


def roles(event: Any, player: Any, other: Any) -> dict[str, np.ndarray]:
    """For columns of events: `handler_id`, whom each is run for, and `screener_id`, who frees him, or 0.

    At a hand-off the giver is the screener, as coaches count it.
    """
    hand_off = np.asarray(event == "hand_off")
    screen = np.asarray((event == "ball_screen") | (event == "off_ball_screen"))
    return {
        "handler_id": np.where(hand_off, other, player),
        "screener_id": np.select([hand_off, screen], [player, other], 0),
    }


def events_of(table: pd.DataFrame, time: np.ndarray) -> list[Event]:
    """From rows like those of `Plays.events`. `time` is that of each frame."""
    people = ("player_id", "other_player_id", "defender_id", "other_defender_id")
    ids = {name: table[name].to_numpy(np.int64, na_value=0) for name in people}
    columns = ids | roles(table["event"], ids["player_id"], ids["other_player_id"])
    columns["end_time"] = time[table["end_frame"].to_numpy(np.int64)]
    fields = [(columns if name in columns else table)[name].tolist() for name in Event.__dataclass_fields__]
    return _drives_last([Event(*row) for row in zip(*fields, strict=True)])


def _drives_last(events: list[Event]) -> list[Event]:
    """A drive often starts a step before the screen that frees it, but a coach tells the screen first."""
    events = list(events)
    for index in range(len(events) - 1):
        drive, then = events[index : index + 2]
        frees = then.event in ("ball_screen", "isolation") and then.handler_id == drive.handler_id
        if drive.event == "drive" and frees and then.frame < drive.end_frame:
            events[index : index + 2] = then, replace(drive, frame=then.frame, time=then.time)
    return events


def facts_of(game: Game, plays: Plays, possession_id: int | None = None) -> list[Facts]:
    """Of each of a game's possessions, or of the one."""
    tracking, again = game.tracking, second_chances(game, plays.possessions)
    possessions, actions, events = (
        table if possession_id is None else table[table["possession_id"] == possession_id]
        for table in (plays.possessions.assign(again=again), plays.actions, plays.events)
    )
    found, passes, endings = defaultdict(list), defaultdict(list), {}
    for owner, event in zip(events["possession_id"].tolist(), events_of(events, tracking.time), strict=True):
        found[owner].append(event)
    for action in actions.sort_values("frame", kind="stable").itertuples():
        if action.action == "pass":
            passes[action.possession_id].append(_pass(game, action))
        else:
            endings[action.possession_id] = action
    logged = _logged(game, possessions)
    return [
        Facts(
            _finish(game, row, endings.get(row.possession_id), logged),
            found[row.possession_id],
            passes[row.possession_id],
            row.again,
            float(tracking.time[row.start_frame]),
        )
        for row in possessions.itertuples()
    ]


def _pass(game: Game, action: Any) -> Pass:
    flight = game.tracking.ball[action.frame : action.arrival_frame + 1, 2]
    return Pass(
        action.frame,
        action.time,
        float(game.tracking.time[action.arrival_frame]),
        action.player_id,
        action.receiver_id if action.completed and pd.notna(action.receiver_id) else 0,
        abs(complex(action.x, action.y) - court.RIM_SPOT),
        float(flight.max(initial=0)),
    )


def _logged(game: Game, possessions: pd.DataFrame) -> dict[int, dict[str, Any]]:
    """By `event_number`, the fields of `Finish` that the scorer gives."""
    if (log := game.play_by_play) is None:
        return {}
    rows = log[log["event_number"].isin(possessions["event_number"].dropna())]
    if (possessions["ending"] == "foul").any():
        on_purpose = rows["event_number"].isin(intentional_fouls(log, game.teams))
        rows = rows.assign(detail=rows["detail"].mask(on_purpose, "intentional"))
    names = ("detail", "description", "other_player_id")
    return {row.event_number: {name: getattr(row, name) for name in names} for row in rows.itertuples()}


def _finish(game: Game, possession: Any, action: Any, logged: dict[int, dict[str, Any]]) -> Finish:
    is_logged = pd.notna(possession.event_number)
    if possession.ending not in (*SHOT_ENDINGS, "foul", "turnover") or (
        is_logged and not possession.defender_id
    ):
        action = None  # it is an earlier trip to the line
    return Finish(
        possession.ending,
        action.frame if action else NOBODY,
        action.time if action else float(game.tracking.time[possession.end_frame]),
        possession.player_id,
        (action.x, action.y) if action else None,
        three=possession.shot_value == 3,
        made=possession.field_goal_points > 0 if is_logged and possession.ending in SHOT_ENDINGS else None,
        is_guess=not is_logged and possession.ending == "turnover",
        **(logged.get(possession.event_number, {}) if is_logged else {}),
    )
