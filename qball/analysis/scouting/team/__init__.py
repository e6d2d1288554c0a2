"""The scouting report on a team: from a library's games, or from the totals that a bundle carries."""

from collections.abc import Mapping
from pathlib import Path
from weakref import WeakKeyDictionary

from qball.analysis.find import Filter, recent_games
from qball.analysis.rankings.source import Source, damaged_games
from qball.analysis.scouting.document import Document, Paragraph, Section
from qball.analysis.scouting.team.carried import CarriedTotals, read_totals, shipped_totals
from qball.analysis.scouting.team.figures import SMALL_SAMPLE, Figures, Scout
from qball.analysis.scouting.team.sections import sections
from qball.analysis.scouting.team.sentences import SENTENCES, opening_sentences
from qball.analysis.scouting.team.splits import Split
from qball.analysis.scouting.team.totals import (
    Shooting,
    TeamTotals,
    Totals,
    games_by_team,
    league_totals,
    shooting_totals,
    team_totals,
)
from qball.analysis.season import Season, Snapshot
from qball.analysis.wording import counted
from qball.errors import InputError, ModelError
from qball.game import Team
from qball.library.store import GameInfo, Library
from qball.models.card import read_card

_leagues: WeakKeyDictionary[Snapshot, Totals | None] = WeakKeyDictionary()


def scouted_teams(library: Library, model_folder: Path | None = None) -> dict[int, Team]:
    """By id, the teams that there is a report on: the bundle's and the library's."""
    teams = {team_id: totals.team for team_id, totals in read_totals(model_folder).teams.items()}
    return teams | {team_id: team for team_id, (team, _) in games_by_team(library.games()).items()}


def carried_report(team_id: int, model_folder: Path | None = None, why: str = "") -> Document:
    """From the bundle's totals, which have no clips. `why` says why the library's games are not used."""
    carried, card = read_totals(model_folder), read_card(model_folder)
    if team_id not in carried.teams:
        raise InputError(f"{why} The model was trained on no game of this team.".strip())
    is_own = carried.fingerprint == card.fingerprint
    whose = "the model" if is_own else "the model that comes with Q-Ball"
    shows_earned = not (is_own and card.no_skill)
    league, compared = _carried_league(carried, shows_earned)
    team = Figures(carried.teams[team_id], False, shows_earned, league, team_id)
    notice = f"{why} These are totals of the games that {whose} was trained on, so they open no clips."
    return _document(Scout(carried.teams[team_id], team, league, carried.shooting), compared, [notice])


def library_report(
    season: Season, team_id: int, model_folder: Path | None = None, recent: int | None = None
) -> Document:
    """From the library's games as far as they are scored, or its `recent` ones. With none, the bundle's."""
    snapshot, carried = season.snapshot(), read_totals(model_folder)
    games = [info for info in season.library.games() if info.game_id in snapshot.tables]
    damaged = len(damaged_games(season))
    left_out = f"{counted(damaged, 'damaged game')} left out: see Games. " * bool(damaged)
    if not (found := games_by_team(games).get(team_id)):
        why = f"{left_out}Your library has no game{' of this team' * bool(games)} yet."
        return carried_report(team_id, model_folder, why)
    chosen = recent_games(snapshot, Filter(team_id=team_id, recent=recent))
    own = [info for info in found[1] if info.game_id in chosen]
    totals = team_totals(snapshot, found[0], own, season.library.players(own))

    shows_earned = not read_card(model_folder).no_skill
    if snapshot not in _leagues:
        _leagues[snapshot] = league_totals(snapshot, games)
    if everyone := _leagues[snapshot]:
        league, compared = Figures(everyone, True, shows_earned), f"your library’s {_amount(everyone.source)}"
    else:
        league, compared = _carried_league(carried, shows_earned)
    team = Figures(totals, True, shows_earned, league, team_id, recent)
    scout = Scout(totals, team, league, _shooting(snapshot, carried, totals))
    return _document(scout, compared, [left_out, *_caveats(snapshot, own)])


def _carried_league(carried: CarriedTotals, shows_earned: bool) -> tuple[Figures, str]:
    """The bundle's league, or the shipped one's where it was trained on too few games; and its name."""
    totals = carried.league or shipped_totals().league
    if totals is None:
        raise ModelError("The model that comes with Q-Ball has lost its league's totals: install it again.")
    whose = "the model’s" if carried.league else "the shipped model’s"
    return Figures(totals, False, shows_earned), f"{whose} training games: {_amount(totals.source)}"


def _shooting(snapshot: Snapshot, carried: CarriedTotals, totals: TeamTotals) -> Mapping[int, Shooting]:
    """Each player's threes in the bundle's games and in the library's, for any team. A game counts once."""
    new = [scored for game_id, scored in snapshot.scores.items() if game_id not in carried.shooting_games]
    both = (carried.shooting, shooting_totals(new))
    return {
        player_id: Shooting._make(
            map(sum, zip(*(each.get(player_id, Shooting()) for each in both), strict=True))
        )
        for player_id in totals.players
    }


def _caveats(snapshot: Snapshot, games: list[GameInfo]) -> list[str]:
    def of_them(count: int, what: str) -> str:
        subject = (
            "This game is" if len(games) == 1 else f"{count:,} of these games {'is' if count == 1 else 'are'}"
        )
        return f"{subject} {what}." if count else ""

    unscored = "not scored yet, so left out of shots’ zones and lineups, and earned points wait"
    return [
        of_them(sum(info.scripted for info in games), "scripted, not real"),
        of_them(sum(info.game_id not in snapshot.scores for info in games), unscored),
        of_them(
            sum(not info.has_play_by_play for info in games),
            "without play-by-play, so counted with no points",
        ),
    ]


def _document(scout: Scout, compared: str, notices: list[str]) -> Document:
    source, sentences = scout.totals.source, opening_sentences(scout)
    if len(sentences) < SENTENCES:
        notices.append(
            f"There are too few plays to say {'more' if sentences else 'anything'} with confidence."
        )
    elif source.games == 1:
        notices.append(
            "This is one game, against one opponent: it shows what they did, not what they always do."
        )
    method = Section("How to read this", [Paragraph(text, is_note=True) for text in _method(scout, compared)])
    return Document(
        f"Scouting the {scout.totals.team.name}",
        _amount(source),
        sentences,
        [*sections(scout), method],
        " ".join(notice.strip() for notice in notices if notice),
    )


def _amount(source: Source) -> str:
    games, quarters = counted(source.games, "game"), source.first_quarters
    if quarters:
        games += f" ({f'{quarters:,} with the ' * (quarters < source.games)}first quarter only)"
    dates = " to ".join(dict.fromkeys(filter(None, (source.first_date, source.last_date))))
    return ", ".join(filter(None, (f"{counted(source.possessions, 'tracked play')} in {games}", dates)))


def _method(scout: Scout, compared: str) -> list[str]:
    ends = [scout.team.tally(Split(defending=defending)) for defending in (False, True)]
    plays = (
        "A play ends with a shot, a trip to the line or a turnover, and an offensive rebound starts another. "
        "Actions and coverages are recognised from the tracking by rules, which miss some and mistake others."
    )
    if unknown := sum(end.plays - end.known for end in ends):
        plays += " Plays with no logged result, or with an intentional foul, count towards how often but not "
        plays += f"towards points: {unknown:,} at both ends together."
    figures = (
        "With each figure are its 95% interval and its count. Red is clearly above the league, and blue "
        f"clearly below. The league is {compared}."
    )
    earned = (
        "Earned points are what the model expects from the same shots and free throws by the same players, "
        "with nothing for a turnover. They leave out the luck of makes and misses, so they stand beside any "
        f"points from fewer than {SMALL_SAMPLE} plays."
    )
    no_skill = "The model has shown no skill, so there are no earned points."
    return [plays, figures, earned if scout.team.shows_earned else no_skill]
