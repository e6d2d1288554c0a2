"""Possessions and actions as the tables that `Plays` describes."""

from typing import Any

import numpy as np
import pandas as pd

from qball import court
from qball.arrays import hundredths
from qball.game import NOBODY, Game
from qball.plays.actions import Action
from qball.plays.ball import Ball
from qball.plays.clock import timecode
from qball.plays.endings import Ending
from qball.plays.possessions import Possession
from qball.plays.throw_ins import ThrowIns
from qball.plays.touches import Touches

_RESULT_SECONDS = 3.0  # a long shot's flight, and a moment to see it drop or be rebounded
_UNLOGGED_WORDS = {"period_end": "End of the period", "unknown": "The ending is not in the data"}


def possession_table(
    game: Game,
    ball: Ball,
    touches: Touches,
    turns: np.ndarray,
    possessions: list[Possession],
    possession_of: np.ndarray,
) -> pd.DataFrame:
    tracking = game.tracking
    endings = [possession.ending for possession in possessions]
    side = np.array([possession.side for possession in possessions], np.int64)
    frames = np.flatnonzero(possession_of != NOBODY)
    start = frames[np.searchsorted(possession_of[frames], np.arange(len(possessions)))]
    last_touch = np.array([possession.touches[-1] for possession in possessions], np.intp)
    end = touches.last[last_touch]
    player_id = _column(endings, "player_id")
    defender = _nearest_defenders(ball, end, _actors(ball, end, player_id, touches.holder[last_touch]))
    found = np.array([ending.found for ending in endings], bool)
    team_ids = np.array([team.team_id for team in game.teams], np.int64)
    scores = [
        e.with_trips[0].score or _score_at(game, frame) for e, frame in zip(endings, start, strict=True)
    ]
    shooters = [_free_throw_shooters(ending) for ending in endings]
    made = [sum(part.free_throws_made for part in ending.with_trips) for ending in endings]
    told = ["; earlier, ".join(_description(game, part) for part in e.with_trips[::-1]) for e in endings]
    return pd.DataFrame(
        {
            "possession_id": np.arange(len(possessions)),
            "period": tracking.period[start].astype(np.int64),
            "start_clock": hundredths(tracking.game_clock[start]),
            "end_clock": hundredths(tracking.game_clock[end]),
            "description": _text(told),
            "home_score": pd.array([score[0] for score in scores], "Int64"),
            "away_score": pd.array([score[1] for score in scores], "Int64"),
            "start_frame": start,
            "end_frame": end,
            "replay_end_frame": ball.shifted(end, ball.frames_in(_RESULT_SECONDS)),
            "side": side,
            "team_id": team_ids[side],
            "defense_team_id": team_ids[1 - side],
            "turn": turns[end, side],
            "ending": _text([ending.kind for ending in endings]),
            "player_id": player_id,
            "defender_id": np.where(found, defender, 0).astype(np.int64),
            "shot_type": _text([ending.detail if ending.is_shot else "" for ending in endings]),
            "shot_value": _column(endings, "shot_value"),
            "field_goal_points": _column(endings, "field_goal_points"),
            "free_throws": np.array(list(map(len, shooters)), np.int64),
            "free_throws_made": np.array(made, np.int64),
            "free_throw_shooters": pd.Series(shooters, dtype=object),
            "points": np.array([ending.possession_points for ending in endings], float),
            "event_number": pd.array([ending.event_number for ending in endings], "Int64"),
        }
    )


def action_table(
    game: Game, ball: Ball, touches: Touches, throw_ins: ThrowIns, turns: np.ndarray, actions: list[Action]
) -> pd.DataFrame:
    tracking = game.tracking
    touch, receiver, inbounder = (_column(actions, name) for name in ("touch", "receiver", "inbounder"))
    seen, side = inbounder == NOBODY, touches.side[touch]
    frame = np.where(seen, touches.last[touch], throw_ins.resumed[touch])
    time = np.where(seen, touches.released[touch], tracking.time[frame])
    named = np.array([action.ending.player_id if action.ending else 0 for action in actions], np.int64)
    slot = _actors(ball, frame, named, np.where(seen, touches.holder[touch], inbounder)) % 5
    player_id = np.where(named > 0, named, tracking.player_ids[frame, side, slot])

    after = ball.shifted(frame, 1)
    share = (time - tracking.time[frame]) / np.maximum(tracking.time[after] - tracking.time[frame], 1e-6)
    here, there = tracking.xy[frame, side, slot], tracking.xy[after, side, slot]
    spot = court.turned(here + (there - here) * share[:, None], turns[frame, side])
    clock = tracking.game_clock[frame] - (time - tracking.time[frame]) * tracking.live[frame]
    receiver_id = tracking.player_ids[frame, side, receiver].astype(np.int64)
    return pd.DataFrame(
        {
            "possession_id": _column(actions, "possession_id"),
            "period": tracking.period[frame].astype(np.int64),
            "game_clock": hundredths(np.maximum(clock, 0)),
            "team_id": np.array([team.team_id for team in game.teams], np.int64)[side],
            "player_id": player_id,
            "action": _text([action.name for action in actions]),
            "receiver_id": pd.arrays.IntegerArray(receiver_id, receiver == NOBODY),
            "x": hundredths(spot[:, 0]),
            "y": hundredths(spot[:, 1]),
            "points": np.array([action.ending.points if action.ending else 0 for action in actions], float),
            "event_number": pd.array([a.ending.event_number if a.ending else None for a in actions], "Int64"),
            "frame": frame,
            "time": time,
            "arrival_frame": _column(actions, "arrival_frame"),
            "completed": _column(actions, "completed").astype(bool),
            "on_ball": player_id == tracking.player_ids[frame, side, touches.holder[touch] % 5],
        }
    )


def _actors(ball: Ball, frames: np.ndarray, player_ids: np.ndarray, holders: np.ndarray) -> np.ndarray:
    """The holder of each logged player; where he is not on the floor, that of the player with the ball."""
    named = ball.tracking.player_ids[frames].reshape(-1, 10) == player_ids[:, None]
    return np.where(named.any(axis=1), named.argmax(axis=1), holders)


def _nearest_defenders(ball: Ball, frames: np.ndarray, holders: np.ndarray) -> np.ndarray:
    rows, defense = np.arange(len(frames)), 1 - holders // 5
    gaps = np.abs(ball.players[frames] - ball.players[frames, holders][:, None]).reshape(-1, 2, 5)
    return ball.tracking.player_ids[frames, defense, gaps[rows, defense].argmin(axis=1)]


def _score_at(game: Game, frame: int) -> tuple[Any, Any]:
    """The score at a frame's clock, for a possession with no logged ending. None past the log's end."""
    log = game.play_by_play
    if log is None or game.tracking.period[frame] not in log["period"].to_numpy():
        return None, None
    now = timecode(game.tracking.period[frame], game.tracking.game_clock[frame])
    rows = int((timecode(log["period"].to_numpy(), log["game_clock"].to_numpy()) <= now).sum())
    if rows == len(log):
        return None, None
    return (log["home_score"].iat[rows - 1], log["away_score"].iat[rows - 1]) if rows else (0, 0)


def _free_throw_shooters(ending: Ending) -> np.ndarray:
    parts = ending.with_trips
    return np.repeat(_column(parts, "free_throw_player_id"), _column(parts, "free_throws"))


def _name(game: Game, player_id: int, side: int) -> str:
    player = game.players.get(player_id)
    return player.name if player else game.teams[side].abbreviation


def _description(game: Game, ending: Ending) -> str:
    if ending.kind in _UNLOGGED_WORDS:
        return _UNLOGGED_WORDS[ending.kind]
    name = _name(game, ending.player_id, ending.side)
    if ending.kind == "foul":  # the logged row names only the man who fouled
        return f"{name} fouled, {ending.free_throws_made} of {ending.free_throws} free throws"
    if ending.kind == "and_one":
        shooter = ending.free_throw_player_id
        by = "" if shooter == ending.player_id else f" by {_name(game, shooter, ending.side)}"
        return f"{ending.description}, and one{by} ({'made' if ending.free_throws_made else 'missed'})"
    if ending.description:
        return ending.description
    words = (ending.detail if ending.is_shot else ending.kind).replace("_", " ")
    unknown = " (result unknown)" if ending.is_shot and ending.event_number is None else ""
    return f"{name} {'3PT ' * (ending.shot_value == 3)}{words}{unknown}"


def _column(items: list[Any], name: str) -> np.ndarray:
    return np.array([getattr(item, name) for item in items], np.int64)


def _text(values: list[str]) -> pd.Series:
    return pd.Series(values, dtype=str)
