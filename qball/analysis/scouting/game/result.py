"""The first sentence of a game's report: who won, and how the score went."""

from typing import Any

import numpy as np

from qball import league
from qball.analysis.scouting.game.facts import GameFacts
from qball.analysis.scouting.game.words import Parts, Words, listed, periods_name, score, time_left, whose
from qball.analysis.wording import opening

_COMEBACK = 10  # points
_BLOWOUT = 20
_SAFE_LEAD = 15
_SCARE = 3  # a lead cut to one possession
_MANY_LEAD_CHANGES = 12
_CLUTCH_SECONDS = 300.0
_SHOTS = {"jump_shot": "jumper", "hook_shot": "hook"}


def result(facts: GameFacts, words: Words, winner: int) -> Parts:
    """`winner` scored more in the play-by-play, which may not be the whole game's."""
    team, opponent = words.the(winner), words.the(1 - winner)
    if not facts.is_complete:
        points = facts.timeline.points.sum(axis=0)[[winner, 1 - winner]]
        what = (
            f"{team} and {opponent} were level," if points[0] == points[1] else f"{team} outscored {opponent}"
        )
        where = "In these scripted plays" if facts.game.scripted else f"Over {extent(facts)}"
        return [f"{where}, {what} ", words.figure(score(*points), facts.logged), "."]
    overtimes = int(facts.timeline.period[-1]) - league.REGULAR_PERIODS
    extra = {0: "", 1: " in overtime"}.get(overtimes, f" in {overtimes} overtimes")
    final = words.figure(score(*facts.timeline.score[-1, [winner, 1 - winner]]), facts.logged)
    course, finish = _course(facts, winner), _equaliser(facts, words) + _finish(facts, words, winner)
    return [opening(f"{team} beat {opponent} "), final, f"{extra}{course}.{finish}"]


def extent(facts: GameFacts) -> str:
    """What the play-by-play covers, as in "the first half" or "Q1 12:00 to Q2 3:20"."""
    timeline, parts = facts.timeline, []
    for part in np.unique(timeline.part):
        rows = np.flatnonzero(timeline.part == part)
        periods = timeline.period[rows[[0, -1]]]
        ends = league.elapsed(periods, periods * 0)
        first, last = ends - (timeline.since[rows[0]], timeline.until[rows[-1]])
        if last == 0 and first in (league.PERIOD_SECONDS, league.OVERTIME_SECONDS):
            parts.append(periods_name(range(periods[0], periods[1] + 1)))
        else:
            parts.append(f"{league.when(periods[0], first)} to {league.when(periods[1], last)}")
    return listed(parts)


def lead_changes(facts: GameFacts) -> int:
    ahead = np.sign(facts.timeline.lead(0))
    return int(np.count_nonzero(np.diff(ahead[ahead != 0])))


def _course(facts: GameFacts, winner: int) -> str:
    """The most telling of: a comeback, a lead nearly lost, a blowout, a see-saw, and a lead never lost."""
    lead, period = facts.timeline.lead(winner), facts.timeline.period
    if lead.min() <= -_COMEBACK:
        return f", after trailing by {-lead.min()} in {periods_name([period[lead.argmin()]])}"
    if (closest := lead[lead.argmax() :].min()) <= _SCARE and lead.max() >= _SAFE_LEAD:
        fate = f"was cut to {closest}" if closest > 0 else "was wiped out"
        return f", though a lead of {lead.max()} in {periods_name([period[lead.argmax()]])} {fate}"
    if lead.max() >= _BLOWOUT:
        return f", {'never trailing and ' * bool(lead.min() >= 0)}leading by as many as {lead.max()}"
    if (changes := lead_changes(facts)) >= _MANY_LEAD_CHANGES:
        return f", in a game of {changes} lead changes"
    return ", and never trailed" * bool(lead.min() >= 0)


def _finish(facts: GameFacts, words: Words, winner: int) -> str:
    """When it was settled: by a late basket, by a lead that stayed safe, or by the last change of lead."""
    lead = facts.timeline.lead(winner)
    if lead[-1] >= _SAFE_LEAD:
        safe = facts.rows[_for_good(lead >= _SAFE_LEAD)]
        if safe.period < league.REGULAR_PERIODS or safe.game_clock > _CLUTCH_SECONDS:
            return f" They led by {_SAFE_LEAD} or more from {time_left(safe.period, safe.game_clock)}."
    row = facts.rows[_for_good(lead > 0)]
    if row.period == 1 and lead.min() >= 0:
        return ""
    if row.period < league.REGULAR_PERIODS or row.game_clock > _CLUTCH_SECONDS or not row.points:
        return f" They went ahead for good with {time_left(row.period, row.game_clock)}."
    return f" {_basket(row, words)} put them ahead for good."


def _equaliser(facts: GameFacts, words: Words) -> str:
    """The last points of regulation, where they came late and forced overtime."""
    scoring = [row for row in facts.rows if row.points and row.period == league.REGULAR_PERIODS]
    for row in scoring[-1:]:
        if row.game_clock <= league.SHOT_CLOCK_SECONDS and row.home_score == row.away_score:
            return f" {_basket(row, words)} tied it."
    return ""


def _basket(row: Any, words: Words) -> str:
    shot = {1: "free throw", 3: "three"}.get(row.points) or _SHOTS.get(row.detail, row.detail)
    return f"{whose(words.name(row.player_id))} {shot} with {time_left(row.period, row.game_clock)}"


def _for_good(holds: np.ndarray) -> int:
    """The row from which something holds to the end."""
    return int(np.flatnonzero(~holds).max(initial=-1)) + 1
