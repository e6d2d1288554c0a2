"""The sections of a team's report, after its opening sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt

from qball.analysis.rankings.shrinkage import Z_95
from qball.analysis.scouting.document import (
    Block,
    Cards,
    Chart,
    Column,
    Figure,
    Paragraph,
    Row,
    Section,
    Table,
    Text,
)
from qball.analysis.scouting.team import words
from qball.analysis.scouting.team.advice import guarding, main_handlers
from qball.analysis.scouting.team.cards import player_card, rotation
from qball.analysis.scouting.team.figures import NOTHING, Scout, percentage
from qball.analysis.scouting.team.splits import Split
from qball.analysis.season.full_possessions import POINTS_DEVIATION
from qball.analysis.wording import counted, opening, signed

_FEWEST_PLAYS = 5  # for a pair or a lineup to be listed
_FEWEST_POSSESSIONS = 20  # at each end, for a lineup's net rating
_COVERAGES = words.COVERAGES | words.SCREENER_COVERAGES
_OUTCOMES = {"any_three": "Ends in a three", "layup": "In a layup or dunk", "turnover": "In a turnover"}
_LEAGUE = Column("League")
Rows = list[list[Text]]


@dataclass(frozen=True)
class ShotChart(Chart):
    shots_by_spot: Sequence[int]  # for each of `zones.zone_centres`
    made: Mapping[str, Figure]  # by zone


def sections(scout: Scout) -> list[Section]:
    found = [
        _actions(scout),
        _pick_and_roll(scout),
        _shots(scout),
        _players(scout),
        _lineups(scout),
        _defense(scout),
    ]
    return [section for section in found if section.blocks]


def _actions(scout: Scout) -> Section:
    note = "A play counts under every action in it, with all its points, whoever scored them."
    return Section("What they run", [_actions_table(scout, Split(), "", "Points a play", note)])


def _pick_and_roll(scout: Scout) -> Section:
    screens, team = Split("ball_screen"), scout.team
    if not team.tally(screens).plays:
        return Section("", [])
    note = (
        "Defenses choose when to use each coverage, so compare a row with the league’s, and not with the row "
        "above. A play with two screens can be in two rows."
    )
    columns = [Column("Coverage", True), Column("How often"), Column("Points a play"), _LEAGUE]
    rows: Rows = [
        [name, *_share_and_points(scout, split, screens), *_outcomes(scout, split, _OUTCOMES)]
        for name, split in _played(scout, screens, _COVERAGES)
    ]
    blocks: list[Block] = [
        Table("Against each coverage", [*columns, *map(Column, _OUTCOMES.values())], rows, note)
    ]
    for handler in main_handlers(scout):
        outcomes = {"own": "He finishes it", "any_three": "Ends in a three", "turnover": "In a turnover"}
        rows = [
            [name, *_share_and_points(scout, split, handler), *_outcomes(scout, split, outcomes)]
            for name, split in _played(scout, handler, _COVERAGES)
        ]
        title = f"{scout.totals.players[handler.players[0]].name}’s pick and roll"
        total: list[Text] = ["All", "", team.points(handler), scout.league.points(screens), "", "", ""]
        lead = guarding(scout, handler)
        blocks.append(Table(title, [*columns, *map(Column, outcomes.values())], rows, total=total, lead=lead))
    pairs: Rows = [
        [
            " with ".join(scout.names[id_] for id_ in pair.players),
            team.share(pair, screens),
            team.points(pair),
        ]
        for pair in scout.splits("handler", 2, "ball_screen")
        if team.tally(pair).plays >= _FEWEST_PLAYS
    ]
    blocks.append(
        Table("Who screens for whom", [Column("Handler with screener", True), *columns[1:3]], pairs)
    )
    return Section("Their pick and roll", blocks)


def _shots(scout: Scout) -> Section:
    shots = Split(ending="shot")
    if not scout.team.tally(shots).plays:
        return Section("", [])
    made = {zone: scout.team.made(Split(ending=zone)) for zone in words.ZONES}
    note = "The larger a dot, the more shots from there. Each zone says how many went in."
    chart = ShotChart("Shot chart", note, scout.totals.shots_by_spot, made)
    return Section("Their shots", [Row([chart, _zones_table(scout, shots, "Shots by zone")])])


def _players(scout: Scout) -> Section:
    note = (
        "Points are the team’s, for each play in which he has that role. An open three has no defender "
        "within 6 ft. How often he would make one is estimated from all his threes in the play-by-play, "
        "drawn towards players who take as many."
    )
    cards = [player_card(scout, player_id) for player_id in rotation(scout)]
    return Section("Their players", [Paragraph(note, is_note=True), Cards(cards)] if cards else [])


def _lineups(scout: Scout) -> Section:
    team, rows = scout.team, Rows()
    for five in scout.splits("floor", 5):
        if (played := team.tally(five).plays) >= _FEWEST_PLAYS:
            by_height = sorted(five.players, key=lambda id_: scout.totals.players[id_].height_inches or 0)
            used = percentage(played, team.tally(Split()).scored, team.link(five))
            ends = [team.points(five), team.points(five._replace(defending=True))]
            rows.append([", ".join(scout.names[id_] for id_ in by_height), used, *ends, _net(scout, five)])
    titles = ("Share of plays", "Points a play", "Allowed a play", "Net per 100 possessions")
    note = "From tracked plays. Rankings counts the untracked ones too."
    return Section(
        "Their lineups", [Table("", [Column("Five", True), *map(Column, titles)], rows, note)] * bool(rows)
    )


def _defense(scout: Scout) -> Section:
    defense = Split(defending=True)
    screens = defense._replace(action="ball_screen")
    if not scout.team.tally(defense).plays:
        return Section("", [])
    rows: Rows = [
        [name, *_against_league(scout, split, screens)] for name, split in _played(scout, screens, _COVERAGES)
    ]
    columns = [Column("Coverage", True), Column("How often"), _LEAGUE, Column("Allowed a play"), _LEAGUE]
    blocks = [
        Table("The coverages they play", columns, rows, "Of their opponents’ plays with a ball screen."),
        _actions_table(scout, defense, "What is run against them", "Allowed a play"),
        _zones_table(scout, defense._replace(ending="shot"), "The shots they allow"),
    ]
    return Section("Their defense", blocks)


def _actions_table(scout: Scout, every: Split, title: str, points: str, note: str = "") -> Table:
    actions = {action: opening(name) for action, name in words.ACTIONS.items()}
    splits = [(name, every._replace(action=action)) for action, name in actions.items()]
    splits = [each for each in splits if scout.team.tally(each[1]).plays or scout.league.tally(each[1]).plays]
    splits.sort(key=lambda each: -scout.team.tally(each[1]).plays)
    columns = [Column("Action", True), Column("Share of plays"), _LEAGUE, Column(points), _LEAGUE]
    total: list[Text] = ["All plays", "", "", scout.team.points(every), scout.league.points(every)]
    return Table(
        title, columns, [[name, *_against_league(scout, split, every)] for name, split in splits], note, total
    )


def _zones_table(scout: Scout, shots: Split, title: str) -> Table:
    zones = {name: shots._replace(ending=zone) for zone, name in words.ZONES.items()}
    rows: Rows = [
        [name, *_against_league(scout, zone, shots)]
        for name, zone in zones.items()
        if scout.team.tally(zone).plays
    ]
    columns = [Column("Zone", True), Column("Share of shots"), _LEAGUE, Column("Points a shot"), _LEAGUE]
    return Table(title, columns, rows, "Points include the free throw after a basket.")


def _played(scout: Scout, whole: Split, names: Mapping[str, str]) -> list[tuple[str, Split]]:
    splits = [(name, whole._replace(action=action)) for action, name in names.items()]
    return [(name, split) for name, split in splits if scout.team.tally(split).plays]


def _against_league(scout: Scout, split: Split, whole: Split) -> list[Figure]:
    team, league = scout.team, scout.league
    return [team.share(split, whole), league.share(split, whole), team.points(split), league.points(split)]


def _share_and_points(scout: Scout, split: Split, whole: Split) -> list[Figure]:
    return [
        scout.team.share(split, whole),
        scout.team.points(split),
        scout.league.points(Split(split.action)),
    ]


def _outcomes(scout: Scout, split: Split, endings: Mapping[str, str]) -> list[Figure]:
    return [scout.team.share(split._replace(ending=ending), split) for ending in endings]


def _net(scout: Scout, five: Split) -> Figure:
    ends = [scout.team.tally(five), scout.team.tally(five._replace(defending=True))]
    if min(end.possessions for end in ends) < _FEWEST_POSSESSIONS:
        return NOTHING
    scored, allowed = (100 * end.points / end.possessions for end in ends)
    net = scored - allowed
    margin = 100 * Z_95 * POINTS_DEVIATION * sqrt(sum(1 / end.possessions for end in ends))
    earned = ""
    if scout.team.earned(five) and scout.team.earned(five._replace(defending=True)):
        earned_for, earned_against = (100 * end.earned / end.possessions for end in ends)
        earned = f"{signed(earned_for - earned_against, 0)} earned"
    return Figure(
        signed(net, 0),
        counted(sum(end.plays for end in ends), "play"),
        f"{signed(net - margin, 0)} to {signed(net + margin, 0)}",
        scout.team.link_at_both_ends(five),
        "" if abs(net) <= margin else "hot" if net > 0 else "cold",
        earned,
    )
