"""The sections that follow the score: its flow and runs, and the stints."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from qball import league
from qball.analysis.scouting.document import Column, Figure, Paragraph, Row, Section, Table, Text, Tone
from qball.analysis.scouting.game.charts import Flow, Rotation, Span
from qball.analysis.scouting.game.facts import SIDES, GameFacts
from qball.analysis.scouting.game.result import lead_changes
from qball.analysis.scouting.game.stints import TOTALS
from qball.analysis.scouting.game.words import Words, periods_name, score, standing, unbroken
from qball.analysis.season.full_possessions import LINEUP
from qball.analysis.season.lineups import UNKNOWN
from qball.analysis.wording import signed
from qball.game import AWAY

_MARKED_MARGIN = 6  # points: two possessions


def flow(facts: GameFacts, words: Words) -> Section:
    timeline, lead = facts.timeline, facts.timeline.lead(AWAY)
    lines = []
    for part in np.unique(timeline.part):
        rows = np.flatnonzero(timeline.part == part)
        steps = rows[np.diff(lead[rows], prepend=np.nan) != 0]
        line = [*zip(timeline.since[steps].tolist(), lead[steps].tolist(), strict=True)]
        lines.append([*line, (float(timeline.until[rows[-1]]), line[-1][1])])
    runs: list[Span] = []
    rows_of_runs: list[list[Text]] = []
    for run, figure in _scored(facts, words, facts.runs):
        when, team = league.when(run.period, run.game_clock), words.team(run.side)
        hint = f"{team} {figure.text} from {when} ({figure.count})"
        runs.append(Span(run.start, run.end, figure.text, hint, figure.link, 1 if run.side == AWAY else -1))
        before = standing(run.score, run.opponent_score)
        rows_of_runs.append([team, figure, unbroken(when), league.clock_text(run.seconds), before])
    largest = [f"{words.team(side)} {max(timeline.lead(side).max(), 0)}" for side in SIDES]
    note = f"Largest leads: {', '.join(largest)}. Lead changes: {lead_changes(facts)}."
    chart = Flow("The lead", note, _periods(facts), (words.team(AWAY), words.team(1 - AWAY)), lines, runs)
    columns = [Column("Team", True), *map(Column, ("Run", "Began", "Lasted", "From"))]
    meaning = "A run is at least as one-sided as 9-0, 13-2 or 19-5."
    table = Table("Runs", columns, rows_of_runs, meaning)
    none = Paragraph(f"Neither team had a run. {meaning}", is_note=True)
    return Section("Flow and runs", [chart, Row([_line_score(facts, words), table if runs else none])])


def _line_score(facts: GameFacts, words: Words) -> Table:
    logged = facts.logged
    rows: list[list[Text]] = []
    for period, points in facts.ledger["points"].unstack("side").iterrows():
        plays = logged[logged["period"] == period]
        figures = [words.figure(str(points[side]), plays[plays["side"] == side]) for side in SIDES]
        rows.append([league.period_name(period), *figures])
    points = facts.timeline.points.sum(axis=0)
    total = [words.figure(str(points[side]), logged[logged["side"] == side]) for side in SIDES]
    columns = [Column("Period", True), *(Column(words.team(side)) for side in SIDES)]
    return Table("Score", columns, rows, total=["Final" if facts.is_complete else "Total", *total])


def stints(facts: GameFacts, words: Words) -> Section:
    note = (
        "A stint is one five’s unbroken time on the floor, by the substitutions. "
        "Free throws belong to those who were on for the foul."
    )
    return Section(
        "Stints and lineups",
        [
            *(_rotation(facts, words, side) for side in SIDES),
            Row([_lineups(facts, words, side) for side in SIDES]),
            Row([_stints(facts, words, side) for side in SIDES]),
            Paragraph(" ".join([note, *_doubts(facts, words)]), is_note=True),
        ],
    )


def _rotation(facts: GameFacts, words: Words, side: int) -> Rotation:
    own = facts.player_stints[facts.player_stints["side"] == side]
    spans: dict[int, list[Span]] = {}
    for stint, figure in _scored(facts, words, own):
        margin, when = stint.points - stint.opponent_points, league.when(stint.period, stint.game_clock)
        hint = (
            f"{words.name(stint.player_id)}: {figure.text} in {league.clock_text(stint.seconds)} from {when}"
        )
        span = Span(
            stint.start, stint.end, plus_minus(margin), f"{hint} ({figure.count})", figure.link, margin
        )
        spans.setdefault(stint.player_id, []).append(span)
    order = sorted(spans, key=lambda player_id: (spans[player_id][0].start, words.size(player_id)))
    players = [(words.name(player_id), spans[player_id]) for player_id in order]
    return Rotation(
        f"{words.team(side)}: who was on, and the margin while he was", "", _periods(facts), players
    )


def _lineups(facts: GameFacts, words: Words, side: int) -> Table:
    """The fives that played more than one stint; the others are in the table of stints as they stand."""
    own = facts.stints[facts.stints["side"] == side]
    groups = [(five, rows) for five, rows in own.groupby(LINEUP) if len(rows) > 1 and UNKNOWN not in five]
    table: list[list[Text]] = []
    for five, rows in sorted(groups, key=lambda group: -group[1]["seconds"].sum()):
        seconds, points, allowed = rows[TOTALS].sum()
        figure = words.figure(score(points, allowed), facts.plays_in(rows), tone(points - allowed))
        table.append([", ".join(words.five(five)), str(len(rows)), league.clock_text(seconds), figure])
    columns = [Column("Five", True), *map(Column, ("Stints", "Time", "Score"))]
    return Table(f"{words.team(side)} lineups used more than once", columns, table)


def _stints(facts: GameFacts, words: Words, side: int) -> Table:
    rows: list[list[Text]] = [
        [
            unbroken(league.when(stint.period, stint.game_clock)),
            ", ".join(words.five([getattr(stint, column) for column in LINEUP])),
            league.clock_text(stint.seconds),
            figure,
        ]
        for stint, figure in _scored(facts, words, facts.stints[facts.stints["side"] == side], toned=True)
    ]
    columns = [Column("From", True), Column("Five", True), Column("Time"), Column("Score")]
    return Table(f"{words.team(side)} stints", columns, rows)


def _doubts(facts: GameFacts, words: Words) -> Iterator[str]:
    for period, player_id in facts.lineups.assumed:
        yield (
            f"{words.name(player_id)} has no entry in {periods_name([period])}, and is assumed to have "
            "played it because he ended the period before."
        )
    for side in SIDES:
        if periods := np.unique(facts.timeline.period[facts.lineups.fives[:, side, 0] == UNKNOWN]).tolist():
            yield (
                f"The play-by-play does not name all five of {words.the(side)} throughout "
                f"{periods_name(periods)}, so someone’s minutes and plus-minus are short."
            )


def plus_minus(margin: int) -> str:
    return signed(margin, 0) if margin else "0"


def tone(margin: float) -> Tone:
    return "" if abs(margin) < _MARKED_MARGIN else "hot" if margin > 0 else "cold"


def _scored(
    facts: GameFacts, words: Words, spans: pd.DataFrame, toned: bool = False
) -> Iterator[tuple[Any, Figure]]:
    """Each span, with its score as a figure."""
    rows = facts.logged["row"].to_numpy()
    for span in spans.itertuples():
        plays = facts.plays_where((rows >= span.first_row) & (rows <= span.last_row))
        colour = tone(span.points - span.opponent_points) if toned else ""
        yield span, words.figure(score(span.points, span.opponent_points), plays, colour)


def _periods(facts: GameFacts) -> list[Span]:
    periods = np.arange(facts.timeline.period.min(), facts.timeline.period.max() + 1)
    starts, ends = (league.elapsed(each, periods * 0).tolist() for each in (periods - 1, periods))
    if (first := float(facts.timeline.since[0])) < (last := float(facts.timeline.until[-1])):
        starts[0], ends[-1] = first, last  # the log may begin or stop within a period
    return [Span(*span) for span in zip(starts, ends, map(league.period_name, periods), strict=True)]
