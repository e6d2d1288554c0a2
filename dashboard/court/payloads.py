"""A possession, its scores and a game's list of possessions, as the JSON that `web/` reads."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
import pandas as pd

from dashboard.components.mounting import kits, people
from qball.analysis.decisions import words
from qball.analysis.replay import DECIMALS, Clip, shown_numbers
from qball.analysis.replay.scoreboard import score_at
from qball.analysis.replay.untracked import stops_early
from qball.demo import DEMO_GAME_ID, playbook
from qball.game import SHOT_TYPES, Game, Plays
from qball.league import clock_text
from qball.plays.rewards import TURNOVER_REWARD
from qball.scene import FORMAT, LAGS

if TYPE_CHECKING:
    from qball.scores import Scores

UNKNOWN = np.iinfo(np.int16).min


def clip_json(game: Game, plays: Plays, clip: Clip, seen: frozenset[int] | None) -> str:
    """The `ClipData` of `web/court/clip.js`."""
    possession, tracking = plays.possessions.iloc[clip.possession_id], game.tracking
    actions = plays.actions[plays.actions["possession_id"] == clip.possession_id]
    side = int(possession["side"])
    team_ids = [game.teams[side].team_id, game.teams[1 - side].team_id]
    lineups, lineup = np.unique(clip.player_ids, axis=0, return_inverse=True)
    shown = [
        {"ids": ids, "people": people(ids, game.players, seen, game.players)} for ids in lineups.tolist()
    ]
    names = {
        i: person["short"] for five in shown for i, person in zip(five["ids"], five["people"], strict=True)
    }
    early = bool(stops_early(plays.possessions).iat[clip.possession_id])
    result_frame = clip.frames[-1] if early else max([possession["end_frame"], *actions["arrival_frame"]])
    scenes = clip.scenes
    history = np.concatenate([scenes.players.reshape(-1, len(LAGS), 20), scenes.ball], axis=2)
    title, note = _words(game, plays)[clip.possession_id]
    return _json(
        {
            "name": game.game_id,
            "title": title,
            "note": note,
            "scripted": game.scripted,
            "period": int(possession["period"]),
            "side": side,
            "team_ids": team_ids,
            "kits": kits(*team_ids),
            "score": score_at(game, plays, clip.frames)[:, [side, 1 - side]].tolist(),
            "result": _result(possession),
            "untracked": _untracked(game, possession, clip) if early else "",
            "result_row": clip.row(result_frame),
            "marks": [
                _mark(action, clip, names)
                for action in actions.sort_values("frame", kind="stable").itertuples()
            ],
            "seconds": clip.seconds.round(3).tolist(),
            "cut": clip.cut.tolist(),
            "xy": _hundredths(clip.xy),
            "ball": _hundredths(clip.ball),
            "handler": clip.handler.tolist(),
            "held_seconds": _hundredths(plays.held_seconds[clip.frames]),
            "game_clock": _hundredths(tracking.game_clock[clip.frames]),
            "shot_clock": _hundredths(tracking.shot_clock[clip.frames]),
            "lineup": lineup.ravel().tolist(),
            "lineups": shown,
            "format": FORMAT,
            "lags": LAGS.tolist(),
            "history": np.nan_to_num((history * 100).round(), nan=UNKNOWN).astype("<i2").tobytes(),
        }
    )


def scores_json(game: Game, clip: Clip, scores: Scores | None, no_verdicts: str) -> str:
    """The `ClipScores` of `web/court/clip.js`. A clip in which nobody holds the ball has no scores."""
    numbers: dict[int, Any] = {}
    curves: dict[str, list[float]] = {"points": [], "q_ball": []}
    if scores is not None:
        numbers = dict(
            zip(clip.scored_rows.tolist(), shown_numbers(scores, clip.scenes.handler), strict=True)
        )
        curves["points"] = clip.curve(scores.probability, scores.option_points).round(DECIMALS).tolist()
        curves["q_ball"] = (
            clip.curve(scores.probability, scores.q_ball, TURNOVER_REWARD).round(DECIMALS).tolist()
        )
    return _json(
        {
            "numbers": [numbers.get(row) for row in range(len(clip.frames))],
            "curves": curves,
            "decisions": [] if scores is None else _decisions(game, clip, scores),
            "no_verdicts": no_verdicts,
        }
    )


def _decisions(game: Game, clip: Clip, scores: Scores) -> list[dict[str, Any]]:
    name = words.namer(game.players)
    return [
        {
            "row": decision.row,
            "release_row": decision.release_row,
            "verdict": decision.verdict,
            "text": words.what_he_did(decision.judged, name),
            "worth": words.what_it_was_worth(decision.judged),
            "judgement": words.the_verdict(decision.judged, name),
            "figure": words.gain(decision.judged),
        }
        for decision in clip.decisions(scores)
    ]


def possessions_json(game: Game, plays: Plays) -> str:
    """The rows of `web/lists/possessions.js`."""
    columns = (plays.possessions[name].tolist() for name in ("period", "start_clock", "side", "points"))
    worn = kits(*(team.team_id for team in game.teams))
    return _json(
        [
            {"period": period, "clock": round(clock, 2), "kit": worn[side], "points": points, "text": title}
            for period, clock, side, points, (title, _) in zip(*columns, _words(game, plays), strict=True)
        ]
    )


def _words(game: Game, plays: Plays) -> list[tuple[str, str]]:
    """Each possession's title, and what to watch for in it."""
    if game.game_id == DEMO_GAME_ID:
        return [(play.name, play.watch_for) for play in playbook()[: len(plays.possessions)]]
    return [(description, "") for description in plays.possessions["description"]]


def _result(possession: pd.Series) -> str:
    ending, points = possession["ending"], possession["points"]
    shot = "three" if possession["shot_value"] == 3 else possession["shot_type"].replace("_", " ") or "shot"
    if ending in ("turnover", "period_end"):
        return "Turnover" if ending == "turnover" else "End of the period"
    if pd.isna(points):
        return "Result unknown"
    free_throws = f"{possession['free_throws_made']:.0f} of {possession['free_throws']:.0f} at the line"
    if ending == "foul":
        return f"Fouled: {free_throws}"
    return (
        f"Made {shot} and fouled: {free_throws}"
        if ending == "and_one"
        else f"{'Made' if possession['field_goal_points'] else 'Missed'} {shot}"
    )


def _untracked(game: Game, possession: pd.Series, clip: Clip) -> str:
    """Where a replay without its ending stops, and what the scorer says came next."""
    log, last = game.play_by_play, float(game.tracking.game_clock[clip.frames[-1]])
    assert log is not None  # only the scorer can know of an ending that was not tracked
    logged = log.loc[log["event_number"] == possession["event_number"], "game_clock"].iat[0]
    lost = f"Tracking stops at {clock_text(last)}" if last > logged else "The tracking misses its ending"
    return f"{lost}. Play-by-play, {clock_text(logged)}: {possession['description']}"


def _mark(action: Any, clip: Clip, names: dict[int, str]) -> dict[str, Any]:
    kind = "shot" if action.action in SHOT_TYPES else action.action.removeprefix("shooting_")
    text = kind.capitalize()
    if kind == "pass" and not pd.isna(action.receiver_id) and action.receiver_id in names:
        text = f"to {names[action.receiver_id]}"
    return {"row": clip.row(action.frame), "kind": kind, "text": text}


def _hundredths(values: np.ndarray) -> list[Any]:
    return values.astype(np.float64).round(2).tolist()


def _json(content: Any) -> str:
    return msgspec.json.encode(content).decode()
