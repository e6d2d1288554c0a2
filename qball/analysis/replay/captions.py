"""What a replay says in words: its title, the marks on its timeline, and its result."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from qball.analysis.replay.untracked import stops_early
from qball.analysis.wording import short_names
from qball.demo import DEMO_GAME_ID, playbook
from qball.game import SHOT_TYPES, Game, Plays
from qball.league import clock_text


@dataclass(frozen=True)
class Mark:
    row: int  # of the clip
    kind: str  # pass, shot, turnover or foul
    text: str


@dataclass(frozen=True)
class Result:
    ending: str  # as in `Plays.possessions`, but "unknown" where the clip stops short of it
    text: str  # as in "Made layup"
    row: int  # of the clip: the first that shows it
    untracked: str = ""  # for a clip that stops short: where, and what the play-by-play says came next


def nearest_row(frames: np.ndarray, frame: int) -> int:
    return int(np.abs(frames - frame).argmin())


def titles(game: Game, plays: Plays) -> list[tuple[str, str]]:
    """Each possession's title, and what to watch for in it."""
    if game.game_id == DEMO_GAME_ID:
        return [(play.name, play.watch_for) for play in playbook()[: len(plays.possessions)]]
    return [(description, "") for description in plays.possessions["description"]]


def marks_of(game: Game, actions: pd.DataFrame, frames: np.ndarray) -> list[Mark]:
    """A possession's `actions` in order of play, placed among the `frames` of its clip."""
    names, marks = short_names(game.players), []
    for action in actions.sort_values("frame", kind="stable").itertuples():
        kind = "shot" if action.action in SHOT_TYPES else action.action.removeprefix("shooting_")
        receiver = names.get(action.receiver_id) if kind == "pass" else None
        text = f"to {receiver}" if receiver else kind.capitalize()
        marks.append(Mark(nearest_row(frames, action.frame), kind, text))
    return marks


def result_of(game: Game, possession: pd.DataFrame, actions: pd.DataFrame, frames: np.ndarray) -> Result:
    """`possession` is one row of `Plays.possessions`, and `frames` are those of its clip."""
    facts = possession.iloc[0]
    if stops_early(possession).all():
        return Result("unknown", _result_text(facts), len(frames) - 1, _untracked(game, facts, frames[-1]))
    shown = nearest_row(frames, max([facts["end_frame"], *actions["arrival_frame"]]))
    return Result(facts["ending"], _result_text(facts), shown)


def _result_text(possession: pd.Series) -> str:
    ending, points = possession["ending"], possession["points"]
    shot = "three" if possession["shot_value"] == 3 else possession["shot_type"].replace("_", " ") or "shot"
    if ending in ("turnover", "period_end"):
        return "Turnover" if ending == "turnover" else "End of the period"
    if pd.isna(points):
        return "Result unknown"
    free_throws = f"{possession['free_throws_made']:.0f} of {possession['free_throws']:.0f} at the line"
    if ending == "foul":
        return f"Fouled: {free_throws}"
    if ending == "and_one":
        return f"Made {shot} and fouled: {free_throws}"
    return f"{'Made' if possession['field_goal_points'] else 'Missed'} {shot}"


def _untracked(game: Game, possession: pd.Series, last_frame: int) -> str:
    log, last = game.play_by_play, float(game.tracking.game_clock[last_frame])
    assert log is not None  # only the play-by-play can know of an ending that was not tracked
    logged = log.loc[log["event_number"] == possession["event_number"], "game_clock"].iat[0]
    lost = f"Tracking stops at {clock_text(last)}" if last > logged else "The tracking misses its ending"
    return f"{lost}. Play-by-play, {clock_text(logged)}: {possession['description']}"
