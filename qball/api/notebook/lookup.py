"""Players, teams, games and clocks, from what an analyst would type."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from qball import league
from qball.analysis.edits import SLOT_NAMES
from qball.analysis.player_search import search_players
from qball.analysis.wording import short_names
from qball.errors import InputError
from qball.game import Player, Team
from qball.models.card import PlayerRecord

_LISTED = 10  # names in a message


def player_key(who: int | str, players: Mapping[int, Player | PlayerRecord], where: str) -> int:
    """The key of the one of `players` that an id, or part of a name, means. Errors say `where` they are."""
    if not isinstance(who, str):
        found = [int(who)] if who in players else [key for key in players if league.own_id(key) == who]
    else:
        records = [PlayerRecord(key, player.name) for key, player in players.items()]
        found = [record.player_id for record in search_players(records, who)]
        # "Paul" is Chris Paul rather than Paul Pierce, and "Green" is not Greene.
        spellings = {key: (players[key].name, short_names({key: players[key].name})[key]) for key in found}
        found = [key for key in found if league.fold(who) in map(league.fold, spellings[key])] or found
    if len(found) == 1:
        return found[0]
    if not found:
        raise InputError(f"Nobody {where} is “{str(who)[:40]}”.")
    choices = ", ".join(f"{players[key].name} ({key})" for key in found[:_LISTED])
    raise InputError(f"“{str(who)[:40]}” could be {choices}: give more of the name, or the id.")


def slot(who: int | str, ids: Sequence[int], people: Sequence[Mapping[str, Any]]) -> int:
    """Of the one of the ten that an id, part of a name, or a place such as "offense:0" means."""
    names = [person["short"] for person in people]
    if who in SLOT_NAMES:
        return SLOT_NAMES.index(str(who))
    if who in names:  # as on the court, which calls an unnamed player O1 or X3
        return names.index(str(who))
    ten = {key: Player(key, person["name"]) for key, person in zip(ids, people, strict=True) if key}
    return ids.index(player_key(who, ten, f"on the floor ({', '.join(names)})"))


def team_id(which: int | str, teams: Iterable[Team]) -> int:
    """Of the one of `teams` that an id, "GSW", "warriors" or "Golden State" means."""
    teams = list(teams)
    if isinstance(which, str):
        return league.find_team(which, teams).team_id
    if which not in [team.team_id for team in teams]:
        raise InputError(f"No team here has the id {which}.")
    return int(which)


def game_id(given: str | int) -> str:
    """With the zeros that a spreadsheet drops."""
    return league.game_id_of(given) if str(given).isdecimal() else str(given)


def clock_seconds(clock: float | str) -> float:
    """Seconds left in the period, from those or from "7:32"."""
    shown = re.fullmatch(r"(\d{1,2}):([0-5]\d(?:\.\d+)?)", clock.strip()) if isinstance(clock, str) else None
    seconds = int(shown[1]) * 60 + float(shown[2]) if shown else clock
    if isinstance(seconds, str) or not 0 <= seconds <= league.PERIOD_SECONDS:
        raise InputError(f"“{str(clock)[:40]}” is not a game clock: give “7:32”, or the seconds left.")
    return float(seconds)


def check(what: str, given: str, choices: Sequence[str]) -> None:
    if given not in choices:
        raise InputError(f"“{str(given)[:40]}” is no {what}: choose from {', '.join(choices)}.")
