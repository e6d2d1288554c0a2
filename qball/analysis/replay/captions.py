"""What a replay says in words: its title, its story, the marks on its timeline, and its result."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from qball.analysis.decisions.words import name_lookup
from qball.analysis.replay.untracked import stops_early
from qball.analysis.telling import phrases, tell
from qball.analysis.telling.facts import Facts
from qball.analysis.telling.holding import doing
from qball.analysis.telling.selection import got_the_ball
from qball.analysis.wording import nickname
from qball.demo import DEMO_GAME_ID, playbook
from qball.game import NOBODY, SHOT_ENDINGS, Game, Player, Plays, Team
from qball.league import clock_text


@dataclass(frozen=True)
class Mark:
    row: int  # of the clip
    kind: str  # action, pass, shot, turnover or foul
    text: str  # as in "Green screens for Curry, Clippers trap"
    short: str = ""  # for a crowded timeline
    told: bool = False  # it is part of the story
    player_ids: tuple[int, ...] = ()  # in an action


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


def told_parts(
    facts: Facts, frames: np.ndarray, handler_ids: np.ndarray, players: Mapping[int, Player], defense: Team
) -> dict[str, Any]:
    """A clip's `story`, `marks` and `doing`, by name. `frames` are its rows, as `facts` count them."""
    name, defenders = name_lookup(players), nickname(defense)
    told, finish = tell(facts, name, defenders), facts.finish
    marks = [
        Mark(
            nearest_row(frames, event.frame),
            "action",
            phrases.event_words(event, name, defenders),
            phrases.event_label(event),
            event in told.events,
            tuple(filter(None, (event.handler_id, event.screener_id))),
        )
        for event in facts.events
        if got_the_ball(facts, event)
    ]
    for each in facts.passes:
        short = f"to {name(each.receiver_id)}" if each.receiver_id else "Pass"
        text = f"{name(each.passer_id)} {short if each.receiver_id else 'passes'}"
        text = told.pass_words if each is told.last_pass else text
        marks.append(Mark(nearest_row(frames, each.frame), "pass", text, short, told=each is told.last_pass))
    if finish.frame != NOBODY:
        kind = "shot" if finish.ending in SHOT_ENDINGS else finish.ending
        marks.append(
            Mark(nearest_row(frames, finish.frame), kind, told.finish_words, kind.capitalize(), told=True)
        )
    marks.sort(key=lambda mark: mark.row)
    return {"story": told.story, "marks": marks, "doing": doing(frames, handler_ids, facts.events)}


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
