"""The section on the four factors and second chances."""

import numpy as np

from qball.analysis.scouting.document import Column, Section, Table, Text
from qball.analysis.scouting.game.facts import SIDES, GameFacts
from qball.analysis.scouting.game.words import Words
from qball.analysis.wording import counted
from qball.game import SHOT_ENDINGS

_FACTORS = ("Points per 100", "Effective shooting", "Turnovers", "Offensive rebounds", "Free throws per shot")
_FACTORS_NOTE = (
    "Effective shooting counts a three as one and a half makes. Offensive rebounds are a share of the "
    "team’s misses that a player rebounded. Free throws are those made, intentional fouls’ too."
)
_SECOND_CHANCES_NOTE = "A second chance is a play that follows the team’s own miss, however it kept the ball."


def four_factors(facts: GameFacts, words: Words) -> Section:
    team = Column("Team", True)
    factors = [[words.team(side), *_factors(facts, words, side)] for side in SIDES]
    chances = [[words.team(side), *_second_chances(facts, words, side)] for side in SIDES]
    columns = [team, Column("Scored most", True), Column("On tracked plays"), Column("Points")]
    return Section(
        "Four factors and second chances",
        [
            Table("Four factors", [team, *map(Column, _FACTORS)], factors, _FACTORS_NOTE),
            Table("Second chances", columns, chances, _SECOND_CHANCES_NOTE),
        ],
    )


def _factors(facts: GameFacts, words: Words, side: int) -> list[Text]:
    own, misses = (rows[rows["side"] == side] for rows in (facts.logged, facts.misses))
    count = facts.four_factors.to_dict("index")[side]
    possessions = counted(count["possessions"], "possession")
    trips = own[own["free_throws"] > 0]
    behind = {
        "points_per_possession": (own, f"{counted(len(own), 'play')} in {possessions}"),
        "effective_field_goal_rate": (
            own[own["ending"].isin(SHOT_ENDINGS)],
            f"{count['shots_made']} of {counted(count['shots'], 'shot')}",
        ),
        "turnover_rate": (own[own["ending"] == "turnover"], f"{count['turnovers']} in {possessions}"),
        "offensive_rebound_rate": (
            misses[misses["teammate"]],
            f"{count['offensive_rebounds']} of {counted(count['rebound_chances'], 'miss', 'es')}",
        ),
        "free_throw_rate": (
            trips,
            f"{count['free_throws_made']} of {count['free_throws']} made, on {counted(len(trips), 'play')}",
        ),
    }
    cells: list[Text] = []
    for name, (plays, label) in behind.items():
        text = f"{100 * count[name]:.0f}" if name == "points_per_possession" else f"{count[name]:.1%}"
        cells.append("–" if np.isnan(count[name]) else words.figure(text, plays, count=label))
    return cells


def _second_chances(facts: GameFacts, words: Words, side: int) -> list[Text]:
    again = facts.logged[(facts.logged["side"] == side) & facts.logged["second_chance"]]
    top = again[again["points"] > 0].groupby("player_id")["points"].sum().nlargest(3)
    names = ", ".join(f"{words.name(player_id)} {points}" for player_id, points in top.items())
    scorers = words.figure(names, again[again["player_id"].isin(top.index)]) if names else "–"
    valued = again.dropna(subset="expected_points")
    expected = f"{valued['points'].sum()} on {valued['expected_points'].sum():.1f} expected"
    points = words.figure(str(again["points"].sum()), again)
    return [scorers, words.figure(expected, valued) if len(valued) else "–", points]
