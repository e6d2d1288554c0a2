"""A possession, its scores and a game's list of possessions, as the JSON that `web/` reads."""

from typing import Any

import msgspec
import numpy as np

from qball.analysis.decisions import words
from qball.analysis.replay import DECIMALS, Clip
from qball.analysis.replay.captions import titles
from qball.analysis.replay.guarding import guarding
from qball.analysis.telling import stories
from qball.figures.tokens import kits, people
from qball.game import Game, Plays
from qball.league import clock_text, period_name
from qball.plays.rewards import TURNOVER_REWARD
from qball.scene import FORMAT, LAGS
from qball.scores import Scores

UNKNOWN = np.iinfo(np.int16).min


def clip_json(clip: Clip, seen: frozenset[int] | None) -> str:
    """The `ClipData` of `web/court/clip.js`."""
    team_ids = [team.team_id for team in clip.teams]
    lineups, lineup = np.unique(clip.player_ids, axis=0, return_inverse=True)
    history = np.concatenate([clip.scenes.players.reshape(-1, len(LAGS), 20), clip.scenes.ball], axis=2)
    return _json(
        {
            "name": clip.game_id,
            "title": clip.title,
            "story": clip.story,
            "note": clip.note,
            "scripted": clip.scripted,
            "period": clip.period,
            "side": clip.side,
            "team_ids": team_ids,
            "kits": kits(*team_ids),
            "score": clip.score.tolist(),
            "result": clip.result.text,
            "untracked": clip.result.untracked,
            "result_row": clip.result.row,
            "marks": clip.marks,
            "guarding": {name: values.astype(int).tolist() for name, values in vars(guarding(clip)).items()},
            "seconds": clip.seconds.round(3).tolist(),
            "cut": clip.cut.tolist(),
            "xy": _hundredths(clip.xy),
            "ball": _hundredths(clip.ball),
            "handler": clip.handler.tolist(),
            "held_seconds": _hundredths(clip.held_seconds),
            "game_clock": _hundredths(clip.game_clock),
            "clock_text": [_running_clock(seconds) for seconds in clip.game_clock.tolist()],
            "period_name": period_name(clip.period),
            "shot_clock": _hundredths(clip.shot_clock),
            "lineup": lineup.ravel().tolist(),
            "lineups": [
                {"ids": ids, "people": people(ids, clip.players, seen, clip.players)}
                for ids in lineups.tolist()
            ],
            "format": FORMAT,
            "lags": LAGS.tolist(),
            "history": np.nan_to_num((history * 100).round(), nan=UNKNOWN).astype("<i2").tobytes(),
        }
    )


def scores_json(clip: Clip, scores: Scores | None, no_verdicts: str) -> str:
    """The `ClipScores` of `web/court/clip.js`. A clip in which nobody holds the ball has no scores."""
    numbers: dict[int, Any] = {}
    curves: dict[str, list[float]] = {"points": [], "q_ball": []}
    if scores is not None:
        numbers = clip.numbers(scores)
        curves["points"] = clip.curve(scores.probability, scores.option_points).round(DECIMALS).tolist()
        curves["q_ball"] = (
            clip.curve(scores.probability, scores.q_ball, TURNOVER_REWARD).round(DECIMALS).tolist()
        )
    return _json(
        {
            "numbers": [numbers.get(row) for row in range(len(clip.frames))],
            "curves": curves,
            "decisions": [] if scores is None else _decisions(clip, scores),
            "no_verdicts": no_verdicts,
        }
    )


def _decisions(clip: Clip, scores: Scores) -> list[dict[str, Any]]:
    name = words.name_lookup(clip.players)
    return [
        {
            "row": decision.row,
            "release_row": decision.release_row,
            "verdict": decision.verdict,
            "text": words.describe_action(decision.judged, name),
            "worth": words.describe_value(decision.judged),
            "judgement": words.describe_verdict(decision.judged, name),
            "figure": words.gain(decision.judged),
        }
        for decision in clip.decisions(scores)
    ]


def possessions_json(game: Game, plays: Plays) -> str:
    """The rows of `web/lists/possessions.js`."""
    columns = (plays.possessions[name].tolist() for name in ("period", "start_clock", "side", "points"))
    worn = kits(*(team.team_id for team in game.teams))
    told = zip(titles(game, plays), stories(game, plays, words.name_lookup(game.players)), strict=True)
    return _json(
        [
            {"period": period_name(period), "clock": clock_text(clock), "kit": worn[side], "points": points}
            | {"title": title, "story": story, "scripted": game.scripted}
            for period, clock, side, points, ((title, _), story) in zip(*columns, told, strict=True)
        ]
    )


def _running_clock(seconds: float) -> str:
    """As every other clock prints, with the tenths in the last minute: "0:04.3"."""
    return clock_text(seconds) + (f".{min(round(seconds % 1 * 100) // 10, 9)}" if seconds < 60 else "")


def _hundredths(values: np.ndarray) -> list[Any]:
    return values.astype(np.float64).round(2).tolist()


def _json(content: Any) -> str:
    return msgspec.json.encode(content).decode()
