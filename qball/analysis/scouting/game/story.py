"""The sentences that open a game's report. Each has a rule, and is left out where it has nothing to say."""

from typing import Any

import numpy as np

from qball import league
from qball.analysis.scouting.document import Figure, Text
from qball.analysis.scouting.game.chances import Chances
from qball.analysis.scouting.game.facts import SIDES, GameFacts
from qball.analysis.scouting.game.result import result
from qball.analysis.scouting.game.timeline import swing
from qball.analysis.scouting.game.words import Words, listed, periods_name, score, standing, time_left, whose
from qball.analysis.season.full_possessions import LINEUP
from qball.analysis.season.lineups import UNKNOWN
from qball.analysis.wording import opening, signed
from qball.game import SHOT_ENDINGS

Parts = list[str | Figure]

_BIG_LEAD = 10
_BIG_MARGIN = 8  # of a quarter, a half or a stint
_MOST_OF_A_LEAD = 0.6
_LEAST_SWING = 0.12  # in the chance to win. It keeps out whatever came after the game was decided
_MAIN_CAUSE = 2  # times the other cause
_EVEN_CHANCES = 4.0  # expected points in a whole game
_CLEAR_EDGE = 4.0  # points
_FEWEST_SHOTS = 15  # about a quarter's
_POSSESSION_POINTS = 1.05  # what a turnover loses, or an offensive rebound keeps alive
_MORE_THREES = 3
_FREE_THROW_GAIN = 0.4  # of a made free throw: without the foul, the possession might have scored anyway


def story(facts: GameFacts, words: Words) -> list[Text]:
    winner = int(facts.timeline.points.sum(axis=0).argmax())
    lead, explained = _lead(facts, words)
    sentences = [
        result(facts, words, winner),
        lead,
        _comeback(facts, words, winner),
        *_turning_points(facts, words, winner),
        _chances(facts, words, winner, explained),
        _edges(facts, words, winner),
        _leaders(facts, words, winner),
    ]
    return [sentence for sentence in sentences if sentence]


def _lead(facts: GameFacts, words: Words) -> tuple[Parts, list[int]]:
    """Where the game's largest lead was built, and on what. Also the periods whose shots it has told."""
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
        return [], []

    team, when = words.the(side), periods_name(periods)
    plays = facts.logged[facts.logged["period"].isin(periods)]
    won = words.figure(score(*points.loc[periods, [side, 1 - side]].sum()), plays)
    made_the_lead = margin >= _MOST_OF_A_LEAD * lead and timeline.lead(side)[peak] >= _BIG_LEAD
    own, other = (Chances.of(facts, each, periods) for each in (side, 1 - side))
    if not (own.is_known and other.is_known):
        if len(facts.ledger.loc[side]) == len(periods):
            return [], []  # the result has said as much
        start = f"{team} built their lead in {when}, " if made_the_lead else f"{team} won {when} "
        return [opening(start), won, "."], []

    cause = _cause(own, other, margin, words.the(1 - side))
    start = f"{whose(team)} lead came from {cause}: they won" if cause and made_the_lead else f"{team} won"
    return [
        *(opening(f"{start} {when} "), won, f" on {cause}" * bool(cause and not made_the_lead)),
        *(", scoring ", _against_expected(own, words), " on the tracked plays, while "),
        *(f"{words.the(1 - side)} scored ", _against_expected(other, words), "."),
    ], periods


def _cause(own: Chances, other: Chances, margin: int, opponent: str) -> str:
    """Empty where the tracked plays do not explain the margin."""
    if not (own.is_known and other.is_known):
        return ""
    making, chances = own.making - other.making, own.worth - other.worth
    if making + chances < margin / 2:
        return ""
    if chances >= _MAIN_CAUSE * making:
        return "better chances"
    shooting = "shot-making" if _MAIN_CAUSE * own.making >= -other.making else f"{whose(opponent)} misses"
    return shooting if making >= _MAIN_CAUSE * chances else f"better chances and {shooting}"


def _against_expected(chances: Chances, words: Words) -> Figure:
    return words.figure(f"{chances.points} points on {chances.expected:.0f} expected", chances.tracked)


def _turning_points(facts: GameFacts, words: Words, winner: int) -> list[Parts]:
    """The winner's stint that did most for its chance to win, and a run elsewhere that did more."""
    stints = facts.stints.assign(swing=swing(facts.stints))
    stints = stints[(stints["side"] == winner) & (stints[LINEUP[0]] != UNKNOWN)]
    stints = stints[(stints["points"] - stints["opponent_points"] >= _BIG_MARGIN)]
    stints = stints[stints["swing"] >= _LEAST_SWING].nlargest(1, "swing")
    runs = facts.runs.assign(swing=swing(facts.runs))
    runs = runs[runs["swing"] >= _LEAST_SWING]
    told = []
    for stint in stints.itertuples():
        elsewhere = (runs["last_row"] < stint.first_row) | (runs["first_row"] > stint.last_row)
        runs = runs[elsewhere & (runs["swing"] > stint.swing)]
        five = listed(words.five([getattr(stint, column) for column in LINEUP]))
        figure = words.figure(f"{stint.points} to {stint.opponent_points}", facts.plays_in(stints))
        told.append((stint.start, [f"{five} won ", figure, _from_when(facts, stint)]))
    for run in (runs := runs.nlargest(1, "swing")).itertuples():
        figure = words.figure(score(run.points, run.opponent_points), facts.plays_in(runs))
        told.append(
            (run.start, [opening(f"{words.the(run.side)} had a run of "), figure, _from_when(facts, run)])
        )
    return [parts for _, parts in sorted(told, key=lambda each: each[0])]


def _from_when(facts: GameFacts, span: Any) -> str:
    length = league.clock_text(span.seconds)
    if span.start == 0:
        return f" in the first {length} of the game."
    when = f"in {length}, starting with {time_left(span.period, span.game_clock)}"
    if facts.is_complete and span.end == facts.timeline.until[-1]:
        when = f"in the last {length} of the game"
    return f" from {standing(span.score, span.opponent_score)}, {when}."


def _comeback(facts: GameFacts, words: Words, winner: int) -> Parts:
    """The winner's best period after falling far behind."""
    lead = facts.timeline.lead(winner)
    if not facts.is_complete or lead.min() > -_BIG_LEAD:
        return []
    points = facts.ledger["points"].unstack("side").loc[facts.timeline.period[lead.argmin()] :]
    margins = points[winner] - points[1 - winner]
    period = int(margins.idxmax())
    if margins[period] < _BIG_MARGIN:
        return []
    own, other = (Chances.of(facts, side, [period]) for side in (winner, 1 - winner))
    cause = _cause(own, other, margins[period], words.the(1 - winner))
    plays = facts.logged[facts.logged["period"] == period]
    won = words.figure(score(*points.loc[period, [winner, 1 - winner]]), plays)
    start = f"{words.the(winner)} came back by winning {periods_name([period])} "
    return [opening(start), won, f", on {cause}." if cause else "."]


def _chances(facts: GameFacts, words: Words, winner: int, explained: list[int]) -> Parts:
    """Shot quality against shot-making, over the periods that are tracked well enough to tell."""
    logged = facts.ledger.loc[winner].index.tolist()
    periods = [each for each in logged if all(Chances.of(facts, side, [each]).is_known for side in SIDES)]
    if all(Chances.of(facts, side, logged).is_known for side in SIDES):
        periods = logged
    if periods in ([], explained):
        return []
    own, other = (Chances.of(facts, side, periods) for side in (winner, 1 - winner))
    team, opponent = words.the(winner), words.the(1 - winner)
    start = f"On the tracked plays of {periods_name(periods)} "
    if facts.is_complete and periods == logged:
        start = f"{opening(_verdict(own, other, team, opponent))}: on the tracked plays "
    parts: Parts = [f"{start}{team} scored ", _against_expected(own, words)]
    parts += [f" and {opponent} ", _against_expected(other, words)]
    # The tracked plays must not be taken for the score, where the others went one way.
    points = facts.ledger["points"].unstack("side").loc[periods].sum()
    rest = points[winner] - own.points, points[1 - winner] - other.points
    if abs(rest[0] - rest[1]) >= _CLEAR_EDGE:
        plays = facts.logged[facts.logged["period"].isin(periods) & facts.logged["expected_points"].isna()]
        kinds = "untracked plays" + " and intentional fouls" * bool(plays["intentional"].any())
        parts += [f"; {team if rest[0] > rest[1] else opponent} won the {kinds} "]
        parts += [words.figure(score(max(rest), min(rest)), plays)]
    return [*parts, "."]


def _verdict(own: Chances, other: Chances, team: str, opponent: str) -> str:
    """Of a whole game, which `team` won. An edge must hold with the untracked plays, and without them."""
    edges = own.worth - other.worth, own.expected - other.expected
    making = own.making - other.making
    if min(edges) >= _EVEN_CHANCES:
        return f"{team} had the better chances" + ", and shot better" * (making >= _EVEN_CHANCES)
    if max(edges) <= -_EVEN_CHANCES:
        return f"{opponent} had the better chances" + ", but shot worse" * (making >= _EVEN_CHANCES)
    return "neither had clearly better chances" + f", and {team} shot better" * (making >= _EVEN_CHANCES)


def _edges(facts: GameFacts, words: Words, winner: int) -> Parts:
    """Each side's largest edge among the four factors. A smaller one is worth telling for the winner."""
    parts: Parts = []
    if facts.four_factors["shots"].min() < _FEWEST_SHOTS:
        return parts
    for side in (winner, 1 - winner):
        worth, factor, figure = max(_factors(facts, words, side), key=lambda each: each[0])
        if worth >= (_CLEAR_EDGE / 2 if side == winner else _CLEAR_EDGE):
            team = whose(words.the(side))
            parts += [f"; {team} was {factor}, " if parts else opening(f"{team} edge was {factor}, "), figure]
    return [*parts, "."] if parts else []


def _factors(facts: GameFacts, words: Words, side: int) -> list[tuple[float, str, Figure]]:
    """Each factor's rough worth in points to a side, its name, and its figure."""
    table, logged = facts.four_factors.fillna(0), facts.logged
    own, other, mean = table.loc[side], table.loc[1 - side], table.mean()
    gap = own - other
    trips = logged[(logged["free_throws"] > 0) & ~logged["intentional"]]
    made = (trips["points"] - trips["field_goal_points"]).groupby(trips["side"]).sum()
    line = made.get(side, 0), made.get(1 - side, 0)

    def counts(name: str) -> str:
        return f"{own[name]:.0f} to {other[name]:.0f}"

    rate = "effective_field_goal_rate"
    shooting = f"{own[rate]:.0%} effective to {other[rate]:.0%}"
    shooting += f", with threes {counts('threes_made')}" if gap["threes_made"] >= _MORE_THREES else ""
    glass = f"{own['offensive_rebound_rate']:.0%} of their misses to {other['offensive_rebound_rate']:.0%}"
    glass += (
        f", with second-chance points {counts('second_chance_points')}"
        if gap["second_chance_points"] > 0
        else ""
    )
    earned = " without the intentional fouls" * bool(logged["intentional"].any())
    return [
        (
            2 * gap[rate] * mean["shots"],
            "shooting",
            words.figure(shooting, logged[logged["ending"].isin(SHOT_ENDINGS)]),
        ),
        (
            -gap["turnovers"] * _POSSESSION_POINTS,
            "fewer turnovers",
            words.figure(counts("turnovers"), logged[logged["ending"] == "turnover"]),
        ),
        (
            gap["offensive_rebound_rate"] * mean["rebound_chances"] * _POSSESSION_POINTS,
            "offensive rebounding",
            words.figure(glass, facts.misses),
        ),
        (
            (line[0] - line[1]) * _FREE_THROW_GAIN,
            "free throws made",
            words.figure(f"{line[0]} to {line[1]}{earned}", trips),
        ),
    ]


def _leaders(facts: GameFacts, words: Words, winner: int) -> Parts:
    """Each side's top scorers, and who added most value where enough is tracked to say."""
    players, parts = facts.players, Parts()
    for side in (winner, 1 - winner):
        points = players.loc[players["side"] == side, "points"]
        if points.max() > 0:
            top = points.index[points == points.max()].tolist()
            names, each = listed([*map(words.name, top)]), " each" * (len(top) > 1)
            plays = facts.logged[facts.logged["player_id"].isin(top)]
            start = (
                f", and {names} {words.the(side)} with " if parts else f"{names} led {words.the(side)} with "
            )
            parts += [start, words.figure(f"{points.max()}{' points' * (not parts)}{each}", plays)]
    periods = facts.ledger.loc[winner].index.tolist()
    if parts and all(Chances.of(facts, side, periods).is_known for side in SIDES):
        total = players["offense"] + players["defense"]
        best = int(total.idxmax())
        figure = words.figure(f"{signed(total[best], 1)} points", facts.credited_plays(best))
        parts += [f"; {words.name(best)} added the most value, ", figure]
    return [*parts, "."] if parts else []
