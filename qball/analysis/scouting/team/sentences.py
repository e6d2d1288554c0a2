"""The five sentences that open a team's report. One that too few plays support gives way to the next."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from qball.analysis.scouting.document import Figure
from qball.analysis.scouting.team import words
from qball.analysis.scouting.team.advice import ENOUGH_PLAYS, ENOUGH_TO_NAME, guarding, main_handlers
from qball.analysis.scouting.team.cards import rotation
from qball.analysis.scouting.team.figures import Scout
from qball.analysis.scouting.team.shooters import STAY_RATE, Shooter
from qball.analysis.scouting.team.splits import Split
from qball.analysis.wording import opening

SENTENCES = 5
_ROTATION = 9  # the players who are named, by time on the floor
_MAIN_SCORERS, _BIG_INCHES = 2, 81
_NOTABLE = 1.12  # times the league's share: with many plays, a smaller gap is sure but not worth saying
Sentence = list[str | Figure]


def opening_sentences(scout: Scout) -> list[Sentence]:
    handlers = main_handlers(scout)
    candidates = [
        _what_they_run(scout),
        _what_works(scout),
        guarding(scout, handlers[0]) if handlers else [],
        _shooters(scout),
        _their_coverage(scout),
        _where_they_shoot(scout),
        _what_they_allow(scout),
        _who_finishes(scout),
    ]
    return [sentence for sentence in candidates if sentence][:SENTENCES]


def _what_they_run(scout: Scout) -> Sentence:
    every, actions = Split(), [Split(action) for action in words.ACTIONS]
    commonest = max(actions, key=lambda split: scout.team.tally(split).plays)
    if scout.team.tally(commonest).plays < ENOUGH_TO_NAME or scout.team.tally(every).plays < ENOUGH_PLAYS:
        return []
    # Teams' rates of off-ball screens hardly agree with Synergy's, so no team is said to stand out by them.
    unusual = _most_unusual(scout, [each for each in actions if each.action != "off_ball_screen"], every)
    parts: Sentence = [f"Most of all, expect {words.ACTIONS[commonest.action]}, in "]
    parts += [scout.team.share(commonest, every), " of their plays"]
    if unusual is None or unusual == commonest:
        own, usual = scout.team.share_of(commonest, every), scout.league.share_of(commonest, every)
        if own and usual and own.compared(usual) < 0:
            return [*parts, ", though that is below the league’s ", scout.league.share(commonest, every), "."]
        return [*parts, *_usual_share(scout, commonest, every)]
    parts += [
        f"; and they use {words.ACTIONS[unusual.action]} more than most: ",
        scout.team.share(unusual, every),
    ]
    return [*parts, *_usual_share(scout, unusual, every)]


def _what_works(scout: Scout) -> Sentence:
    if scout.team.tally(Split()).known < ENOUGH_PLAYS:
        return []
    parts: Sentence = [
        "They score ",
        scout.team.points(Split()),
        " points a play",
        *_usual_points(scout, Split()),
    ]
    for side, what in ((1, "do most damage with"), (-1, "get least from")):
        if action := _most_points(scout, [Split(action) for action in words.ACTIONS], side):
            parts += [f", and {what} {words.ACTIONS[action.action]}: ", scout.team.points(action)]
            return [*parts, *_usual_points(scout, action), "."]
    return [*parts, "."]


def _shooters(scout: Scout) -> Sentence:
    players = {player_id: scout.shooter(player_id) for player_id in rotation(scout)[:_ROTATION]}
    stay, leave = _stay_home(scout, players), _help_off(scout, players)
    parts = [*stay, "; ", *leave] if stay and leave else stay or leave
    return [opening(str(parts[0])), *parts[1:], "."] if parts else []


def _stay_home(scout: Scout, players: Mapping[int, Shooter]) -> Sentence:
    best = [
        id_ for id_, each in players.items() if each.verdict == "stay" and each.logged.threes >= ENOUGH_PLAYS
    ]
    best = [id_ for id_ in best if players[id_].open_rate.value >= STAY_RATE]
    best = sorted(best, key=lambda id_: -players[id_].open_rate.value * players[id_].a_game)[:2]
    best.sort(key=lambda id_: -players[id_].open_rate.value)
    names, rates = " and ".join(scout.names[id_] for id_ in best), list(map(scout.open_three, best))
    if len(best) == 2:
        return [
            f"stay home on {names}, who make about ",
            rates[0],
            " and ",
            rates[1],
            " of their open threes",
        ]
    return [f"stay home on {names}, who makes about ", rates[0], " of his open threes"] if best else []


def _help_off(scout: Scout, players: Mapping[int, Shooter]) -> Sentence:
    """A main scorer hurts in other ways, and it is no news that a big man can be left at the arc."""
    scorers = [split.players[0] for split in scout.splits("shooter", 1)[:_MAIN_SCORERS]]
    weak = [id_ for id_, each in players.items() if each.is_harmless and id_ not in scorers]
    if not weak:
        return []
    smalls = [id_ for id_ in weak if (scout.totals.players[id_].height_inches or 0) < _BIG_INCHES]
    who = min(smalls, key=lambda id_: players[id_].open_rate.value, default=weak[0])
    if players[who].verdict == "no_three":
        return [
            f"at the arc, help off {scout.names[who]}, who takes ",
            scout.three_share(who),
            " of his shots there",
        ]
    return [f"help off {scout.names[who]}, who makes about ", scout.open_three(who), " of his open threes"]


def _their_coverage(scout: Scout) -> Sentence:
    screens = Split("ball_screen", defending=True)
    if scout.team.tally(screens).plays < ENOUGH_PLAYS:
        return []
    coverages = [screens._replace(action=each) for each in (*words.COVERAGES, *words.SCREENER_COVERAGES)]
    unusual = _most_unusual(scout, coverages, screens)
    usual = max(coverages[: len(words.COVERAGES)], key=lambda split: scout.team.tally(split).plays)
    parts: Sentence = [f"Against our ball screens they most often {words.DO[usual.action]}"]
    if unusual is None or unusual == usual:
        return [
            *parts,
            ": ",
            scout.team.share(usual, screens),
            " of the time",
            *_usual_share(scout, usual, screens),
        ]
    parts += [
        ", ",
        scout.team.share(usual, screens),
        f" of the time, and {words.DO[unusual.action]} more than most: ",
    ]
    return [*parts, scout.team.share(unusual, screens), *_usual_share(scout, unusual, screens)]


def _where_they_shoot(scout: Scout) -> Sentence:
    shots, zones = Split(ending="shot"), [Split(ending=zone) for zone in words.FROM_ZONE]
    if scout.team.tally(shots).plays < ENOUGH_PLAYS:
        return []
    zone = _most_unusual(scout, zones, shots) or max(zones, key=lambda split: scout.team.tally(split).plays)
    where = f" of their shots {words.FROM_ZONE[zone.ending]}"
    return ["They take ", scout.team.share(zone, shots), where, *_usual_share(scout, zone, shots)]


def _what_they_allow(scout: Scout) -> Sentence:
    defense = Split(defending=True)
    if scout.team.tally(defense).known < ENOUGH_PLAYS:
        return []
    return [
        "Their defense allows ",
        scout.team.points(defense),
        " a play",
        *_usual_points(scout, defense),
        ".",
    ]


def _who_finishes(scout: Scout) -> Sentence:
    most = next((split for split in scout.splits("shooter", 1) if split.players[0] in scout.names), None)
    if most is None or scout.team.tally(most).plays < ENOUGH_TO_NAME:
        return []
    figure = replace(scout.team.share(most, Split()), tone="")
    return [f"{scout.names[most.players[0]]} finishes the most plays: ", figure, " of them."]


def _most_unusual(scout: Scout, splits: Iterable[Split], whole: Split) -> Split | None:
    """Of those that they surely play more than the league, the one whose interval starts furthest above."""
    gaps = {}
    for split in splits:
        own, usual = scout.team.share_of(split, whole), scout.league.share_of(split, whole)
        is_enough = scout.team.tally(split).plays >= ENOUGH_PLAYS
        if (
            own
            and usual
            and is_enough
            and own.compared(usual) > 0
            and own.value >= _NOTABLE * usual.value > 0
        ):
            gaps[split] = own.low - usual.value
    return max(gaps, key=gaps.__getitem__, default=None)


def _most_points(scout: Scout, splits: Iterable[Split], side: int) -> Split | None:
    """Of those surely above (1) or below (-1) the league's, the one that gains or loses the most in all."""
    gains = {}
    for split in splits:
        own, usual = scout.team.tally(split), scout.league.tally(split).points_per_play
        if usual and own.known >= ENOUGH_PLAYS and scout.team.points_compared(split) == side:
            gains[split] = side * (own.points - own.known * usual.value)
    return max(gains, key=gains.__getitem__, default=None)


def _usual_share(scout: Scout, split: Split, whole: Split) -> Sentence:
    usual = scout.league.share(split, whole)
    return [", against the league’s ", usual, "."] if usual.count else ["."]


def _usual_points(scout: Scout, split: Split) -> Sentence:
    usual = scout.league.points(split)
    return [" to the league’s ", usual] if usual.interval else []
