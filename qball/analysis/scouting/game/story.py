"""The sentences that open a game's report. Each has a rule, and is left out where it has nothing to say."""

from qball.analysis.scouting.document import Figure, Text
from qball.analysis.scouting.game.chances import Chances
from qball.analysis.scouting.game.episodes import comeback, largest_lead, turning_points
from qball.analysis.scouting.game.facts import SIDES, GameFacts
from qball.analysis.scouting.game.result import result
from qball.analysis.scouting.game.words import (
    Parts,
    Words,
    listed,
    periods_name,
    score,
    whose,
)
from qball.analysis.wording import counted, opening, signed
from qball.game import SHOT_ENDINGS

_EVEN_CHANCES = 4.0  # expected points in a whole game
_CLEAR_EDGE = 4.0  # points
_FEWEST_SHOTS = 15  # about a quarter's
_POSSESSION_POINTS = 1.05  # what a turnover loses, or an offensive rebound keeps alive
_MORE_THREES = 3
_FREE_THROW_GAIN = 0.4  # of a made free throw: without the foul, the possession might have scored anyway


def story(facts: GameFacts, words: Words) -> list[Text]:
    """The result; what turned the game, in order of play; then what the whole game's figures say."""
    winner = int(facts.timeline.points.sum(axis=0).argmax())
    lead = list(largest_lead(facts, words))
    told = [period for episode in lead for period in episode.periods]
    episodes = [*lead, *comeback(facts, words, winner, told), *turning_points(facts, words, winner)]
    sentences = [
        result(facts, words, winner),
        *(episode.parts for episode in sorted(episodes, key=lambda episode: episode.start)),
        _chances(facts, words, winner, told * any(episode.has_expected for episode in lead)),
        _edges(facts, words, winner),
        _leaders(facts, words, winner),
    ]
    return [sentence for sentence in sentences if sentence]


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
    parts: Parts = [f"{start}{team} scored ", own.figure(words)]
    parts += [f" and {opponent} ", other.figure(words)]
    # The tracked plays must not be taken for the score, where the others went one way.
    points = facts.ledger["points"].unstack("side").loc[periods].sum()
    rest = points[winner] - own.points, points[1 - winner] - other.points
    if abs(rest[0] - rest[1]) >= _CLEAR_EDGE:
        plays = facts.logged[facts.logged["period"].isin(periods) & facts.logged["expected_points"].isna()]
        kinds = {
            "untracked plays": not plays["intentional"].all(),
            "intentional fouls": plays["intentional"].any(),
            "technicals": plays["points"].sum() < sum(rest),
        }
        parts += [f". {opening(listed([kind for kind, there in kinds.items() if there]))} went "]
        parts += [
            words.figure(score(max(rest), min(rest)), plays),
            f" to {team if rest[0] > rest[1] else opponent}",
        ]
    return [*parts, "."]


def _verdict(own: Chances, other: Chances, team: str, opponent: str) -> str:
    """Of a whole game, which `team` won. An edge must hold with the untracked plays, and without them."""
    edges = own.worth - other.worth, own.expected - other.expected
    shot_better = own.making - other.making >= _EVEN_CHANCES
    if min(edges) >= _EVEN_CHANCES:
        chances, making = f"{team} had the better chances", ", and shot better"
    elif max(edges) <= -_EVEN_CHANCES:
        chances, making = f"{opponent} had the better chances", ", but shot worse"
    else:
        chances, making = "neither had clearly better chances", f", and {team} shot better"
    if own.making <= -_EVEN_CHANCES:  # "shot better" would belie the figures that follow
        making = f"; both shot poorly, {opponent} worse"
    return chances + making * shot_better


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
            parts += [
                start,
                words.figure(
                    f"{points.max() if parts else counted(int(points.max()), 'point')}{each}", plays
                ),
            ]
    periods = facts.ledger.loc[winner].index.tolist()
    if parts and facts.scores and all(Chances.of(facts, side, periods).is_known for side in SIDES):
        total = players["offense"] + players["defense"]
        best = int(total.idxmax())
        figure = words.figure(f"{signed(total[best], 1)} points", facts.credited_plays(best))
        parts += [f"; {words.name(best)} added the most value, ", figure]
    return [*parts, "."] if parts else []
