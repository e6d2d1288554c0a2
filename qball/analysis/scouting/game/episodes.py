"""The sentences on the parts of a game that turned it: its largest lead, a comeback, a stint, a run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from qball import league
from qball.analysis.scouting.game.chances import Chances
from qball.analysis.scouting.game.facts import GameFacts
from qball.analysis.scouting.game.timeline import swing
from qball.analysis.scouting.game.words import (
    Parts,
    Words,
    listed,
    periods_name,
    score,
    standing,
    time_left,
    whose,
)
from qball.analysis.season.full_possessions import LINEUP
from qball.analysis.season.lineups import UNKNOWN
from qball.analysis.wording import opening

_BIG_LEAD = 10
_BIG_MARGIN = 8  # of a quarter, a half or a stint
_MOST_OF_A_LEAD = 0.6
_LEAST_SWING = 0.12  # in the chance to win. It keeps out whatever came after the game was decided
_MAIN_CAUSE = 2  # times the other cause


@dataclass(frozen=True)
class Episode:
    """A sentence on one part of the game."""

    start: float  # seconds since the tip-off
    parts: Parts
    periods: Sequence[int] = ()  # whose score it tells
    has_expected: bool = False  # it also tells their expected points


def largest_lead(facts: GameFacts, words: Words) -> Iterator[Episode]:
    """Where the game's largest lead was built, and on what."""
    timeline = facts.timeline
    gained = timeline.points.cumsum(axis=0) @ [1, -1]  # within the log, which may lack the game's start
    peak = int(np.abs(gained).argmax())
    side, lead = int(gained[peak] < 0), abs(gained[peak])
    points = facts.ledger["points"].unstack("side").loc[: timeline.period[peak]]
    margins = points[side] - points[1 - side]
    periods = [int(margins.idxmax())]
    pairs = [[first, first + 1] for first in margins.index if first + 1 in margins.index]
    best_pair = max(pairs, key=lambda pair: margins[pair].sum(), default=periods)
    if margins[periods].sum() < _MOST_OF_A_LEAD * lead <= margins[best_pair].sum():
        periods = best_pair
    if (margin := margins[periods].sum()) < _BIG_MARGIN:
        return

    team, when, start = words.the(side), periods_name(periods), _start_of(facts, periods[0])
    plays = facts.logged[facts.logged["period"].isin(periods)]
    won = words.figure(score(*points.loc[periods, [side, 1 - side]].sum()), plays)
    made_the_lead = margin >= _MOST_OF_A_LEAD * lead and timeline.lead(side)[peak] >= _BIG_LEAD
    own, other = (Chances.of(facts, each, periods) for each in (side, 1 - side))
    if cause := _cause(own, other, margin, words.the(1 - side)):
        parts: Parts = [opening(f"{team} won {when} "), won, f" on {cause}"]
        if made_the_lead:
            parts = [opening(f"{whose(team)} lead came from {cause}: they won {when} "), won]
        parts += [", scoring ", own.figure(words), " on the tracked plays, while "]
        parts += [f"{words.the(1 - side)} scored ", other.figure(words), "."]
        yield Episode(start, parts, periods, has_expected=True)
    elif len(facts.ledger.loc[side]) > len(periods):  # or else the result has said as much
        how = f"built their lead in {when}, " if made_the_lead else f"won {when} "
        yield Episode(start, [opening(f"{team} {how}"), won, "."], periods)


def comeback(facts: GameFacts, words: Words, winner: int, told: list[int]) -> Iterator[Episode]:
    """The winner's best period between falling far behind and drawing level, unless it is `told`."""
    lead, periods = facts.timeline.lead(winner), facts.timeline.period
    if not facts.is_complete or lead.min() > -_BIG_LEAD:
        return
    level = lead.argmin() + (lead[lead.argmin() :] >= 0).argmax()
    points = facts.ledger["points"].unstack("side").loc[periods[lead.argmin()] : periods[level]]
    margins = points[winner] - points[1 - winner]
    period = int(margins.idxmax())
    if margins[period] < _BIG_MARGIN or period in told:
        return
    own, other = (Chances.of(facts, side, [period]) for side in (winner, 1 - winner))
    cause = _cause(own, other, margins[period], words.the(1 - winner))
    plays = facts.logged[facts.logged["period"] == period]
    won = words.figure(score(*points.loc[period, [winner, 1 - winner]]), plays)
    start = f"{words.the(winner)} came back by winning {periods_name([period])} "
    yield Episode(_start_of(facts, period), [opening(start), won, f", on {cause}." if cause else "."])


def turning_points(facts: GameFacts, words: Words, winner: int) -> Iterator[Episode]:
    """The winner's stint that did most for its chance to win, and a run elsewhere that did more."""
    stints = facts.stints.assign(swing=swing(facts.stints))
    stints = stints[(stints["side"] == winner) & (stints[LINEUP[0]] != UNKNOWN)]
    stints = stints[(stints["points"] - stints["opponent_points"] >= _BIG_MARGIN)]
    stints = stints[stints["swing"] >= _LEAST_SWING].nlargest(1, "swing")
    runs = facts.runs.assign(swing=swing(facts.runs))
    runs = runs[runs["swing"] >= _LEAST_SWING]
    for stint in stints.itertuples():
        elsewhere = (runs["last_row"] < stint.first_row) | (runs["first_row"] > stint.last_row)
        runs = runs[elsewhere & (runs["swing"] > stint.swing)]
        five = listed(words.five([getattr(stint, column) for column in LINEUP]))
        figure = words.figure(f"{stint.points} to {stint.opponent_points}", facts.plays_in(stints))
        yield Episode(stint.start, [f"{five} won ", figure, _from_when(facts, stint)])
    for run in (runs := runs.nlargest(1, "swing")).itertuples():
        figure = words.figure(score(run.points, run.opponent_points), facts.plays_in(runs))
        yield Episode(
            run.start, [opening(f"{words.the(run.side)} had a run of "), figure, _from_when(facts, run)]
        )


def _cause(own: Chances, other: Chances, margin: int, opponent: str) -> str:
    """Empty where the tracked plays do not explain the margin."""
    if not (own.is_known and other.is_known):
        return ""
    making, chances = own.making - other.making, own.worth - other.worth
    if making + chances < margin / 2:
        return ""
    if chances >= _MAIN_CAUSE * making:
        return "better chances"
    shooting = "shot-making" if own.making >= -other.making else f"{whose(opponent)} misses"
    return shooting if making >= _MAIN_CAUSE * chances else f"better chances and {shooting}"


def _start_of(facts: GameFacts, period: int) -> float:
    return float(facts.timeline.since[facts.timeline.period == period][0])


def _from_when(facts: GameFacts, span: Any) -> str:
    length = league.clock_text(span.seconds)
    if span.start == 0:
        return f" in the first {length} of the game."
    when = f"in {length}, starting with {time_left(span.period, span.game_clock)}"
    if facts.is_complete and span.end == facts.timeline.until[-1]:
        when = f"in the last {length} of the game"
    elif span.seconds == span.game_clock:
        when = f"in the last {length} of {periods_name([span.period])}"
    return f" from {standing(span.score, span.opponent_score)}, {when}."
