"""The sections that value the plays: shot quality against shot-making, and the players."""

import pandas as pd

from qball import league
from qball.analysis.scouting.document import Column, Paragraph, Row, Section, Table, Text
from qball.analysis.scouting.game.facts import SIDES, GameFacts
from qball.analysis.scouting.game.score_sections import plus_minus, tone
from qball.analysis.scouting.game.words import Words
from qball.analysis.wording import full_name, signed

_EXPECTED = (
    "Expected points are what those shooters usually make of those shots, as they were guarded, plus the "
    "free throws won at each shooter’s rate; a turnover counts as 0. Quality is what the average shot or "
    "trip to the line was worth. Shot-making is the points scored less those expected: skill on the night, "
    "and luck. Only tracked plays count, and no intentional foul."
)
_VALUE_ADDED = (
    "Value added is in points, against a replacement player in the same spots. On offense it is shot-making, "
    "shot selection, passing and turnovers. On defense it is blocks, steals and the shots that he contested "
    "at the rim: the rest of defense cannot be told from one game. An untracked play is valued as the "
    "average play of its kind, and an intentional foul is charged to nobody."
)


def shot_quality(facts: GameFacts, words: Words) -> Section:
    valued = facts.logged.dropna(subset="expected_points")
    headings = ("Quality", "Expected", "Scored", "Shot-making")
    tables = []
    for side in SIDES:
        own = valued[valued["side"] == side]
        rows = [
            [league.period_name(period), *_against_expected(plays, words)]
            for period, plays in own.groupby("period")
        ]
        total = ["All", *_against_expected(own, words)] if len(rows) > 1 else []
        columns = [Column("Period", True), *map(Column, headings)]
        tables.append(Table(f"{words.team(side)} shot quality", columns, rows, total=total))
    missing = "The game is not scored yet" if facts.scores is None else "No logged play is tracked"
    blocks = [Row(tables), Paragraph(_EXPECTED, is_note=True)]
    return Section(
        "Shot quality and shot-making",
        [
            *(blocks if len(valued) else [Paragraph(f"{missing}, so shot quality is not known.")]),
            _ledger(facts, words),
        ],
    )


def _against_expected(plays: pd.DataFrame, words: Words) -> list[Text]:
    points, expected = plays["points"].sum(), plays["expected_points"].sum()
    attempts = plays[plays["ending"] != "turnover"]
    quality = words.figure(f"{attempts['expected_points'].mean():.2f}", attempts) if len(attempts) else "–"
    return [
        quality,
        words.figure(f"{expected:.1f}", plays),
        words.figure(str(points), plays),
        words.figure(signed(points - expected, 1), attempts, tone(points - expected)),
    ]


def _ledger(facts: GameFacts, words: Words) -> Table:
    rows: list[list[Text]] = []
    for side in SIDES:
        total, own = facts.ledger.loc[side].sum(), facts.logged[facts.logged["side"] == side]
        guarded = own[~own["intentional"]]
        kinds = {
            "tracked_points": guarded[guarded["tracked"]],
            "untracked_points": guarded[~guarded["tracked"]],
            "intentional_points": own[own["intentional"]],
        }
        figures = [words.figure(f"{total[name]:.0f}", plays) for name, plays in kinds.items()]
        points = words.figure(f"{total['points']:.0f}", own)
        rows.append([words.team(side), *figures, f"{total['technical_points']:.0f}", points])
    headings = (
        "On tracked plays",
        "On untracked plays",
        "Fouled on purpose",
        "Technical free throws",
        "Points",
    )
    note = (
        "A play is a shot, a trip to the line or a turnover. An untracked one is in the play-by-play, but "
        "the cameras missed it or its shot: it counts wherever points do, and has no clip here."
    )
    return Table("Every point", [Column("Team", True), *map(Column, headings)], rows, note)


def players(facts: GameFacts, words: Words) -> Section:
    scored, ended_by = facts.scores is not None, facts.logged["player_id"].to_numpy()
    headings = ("Minutes", "Points", "Plus-minus", *("Added on offense", "Added on defense") * scored)
    tables = []
    for side in SIDES:
        rows = []
        for player in facts.players[facts.players["side"] == side].itertuples():
            on_floor = facts.plays_in(facts.player_stints[facts.player_stints["player_id"] == player.Index])
            cells: list[Text] = [
                full_name(player.Index, facts.game.players),
                league.clock_text(player.seconds),
                words.figure(str(player.points), facts.plays_where(ended_by == player.Index)),
                words.figure(plus_minus(player.plus_minus), on_floor),
            ]
            for offense, added in [(True, player.offense), (False, player.defense)] * scored:
                plays = facts.credited_plays(player.Index, offense)
                cells.append(
                    words.figure(signed(added, 1), plays, tone(added)) if added or len(plays) else "–"
                )
            rows.append(cells)
        tables.append(
            Table(f"{words.team(side)} players", [Column("Player", True), *map(Column, headings)], rows)
        )
    note = _VALUE_ADDED if scored else "The game is not scored yet, so value added is not known."
    return Section("Players", [*tables, Paragraph(note, is_note=True)])
