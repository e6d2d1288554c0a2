"""Format numbers, counts and players' names for the screen."""

import re
from collections import Counter
from collections.abc import Mapping

from qball import league
from qball.game import Player, Team
from qball.text import one_line

_FILE_NAME_LETTERS = 60
_SHORT_NAME_LETTERS = 26  # any longer, and it covers other players on the court
_SUFFIX = re.compile(r",? (?:[JS]r\.?|II|III|IV)$")
# A third word is nearly always part of the surname, as in Mbah a Moute. These have two given names instead.
_SURNAMES = {"James Michael McAdoo": "McAdoo", "Luc Richard Mbah a Moute": "Mbah a Moute"}


def styled(value: float, style: str) -> str:
    """`format`, with a true minus sign."""
    return format(value, style).replace("-", "−")


def number(value: float, decimals: int = 2) -> str:
    return styled(value, f"z.{decimals}f")


def signed(value: float, decimals: int = 2) -> str:
    return styled(value, f"+z.{decimals}f")


def ordinal(percentile: float) -> str:
    """A percentile as "75th". It is kept between 1st and 99th."""
    place = min(max(round(percentile), 1), 99)
    return f"{place}{'th' if 10 < place < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(place % 10, 'th')}"


def counted(count: int, noun: str, plural: str = "s") -> str:
    """As in "1 game" and "1,200 plays"."""
    return f"{count:,} {noun}{plural * (count != 1)}"


def opening(text: str) -> str:
    """`text` at the start of a sentence."""
    return text[:1].upper() + text[1:]


def numbered(names: list[str]) -> list[str]:
    """The names, with "(2)" and so on after any that came before."""
    return [
        f"{name} ({seen + 1})" if (seen := names[:at].count(name)) else name for at, name in enumerate(names)
    ]


def file_stem(title: str, otherwise: str) -> str:
    """A user's title as the name of a download."""
    return re.sub(r"\W+", "-", title).strip("-")[:_FILE_NAME_LETTERS] or otherwise


def full_name(player_id: int, players: Mapping[int, Player]) -> str:
    player = players.get(player_id) or league.known_players().get(player_id)
    return player.name if player and player.name else league.unnamed(player_id)


def nickname(team: Team) -> str:
    """As in "Clippers". A team of another league keeps its whole name."""
    if team.team_id not in league.TEAMS:
        return team.name or team.abbreviation
    return league.TEAMS[team.team_id].name.split()[-1]


def short_names(players: Mapping[int, Player | str]) -> dict[int, str]:
    """By id, the shortest name that tells each of these players, or full names, from the others.

    That is "Curry"; "K. Thompson" beside Jason; and "Marcus Morris" beside Markieff.
    """
    forms = {
        player_id: _name_forms(player_id, player.name if isinstance(player, Player) else player)
        for player_id, player in players.items()
    }
    uses = Counter(form for own in forms.values() for form in {league.fold(form) for form in own})
    names = [next((form for form in own if uses[league.fold(form)] == 1), own[-1]) for own in forms.values()]
    return dict(zip(forms, numbered([one_line(name, _SHORT_NAME_LETTERS) for name in names]), strict=True))


def _name_forms(player_id: int, name: str) -> list[str]:
    """The forms of his name, shortest first."""
    name = " ".join(name.split()) or league.unnamed(player_id)
    given, _, surname = _SUFFIX.sub("", name).partition(" ")
    if not surname or name == league.unnamed(player_id):
        return [name]
    surname = _SURNAMES.get(name, surname)
    return [surname, f"{given[0]}. {surname}", name]


def shirt(player: Player) -> str:
    """What his token shows: his number, else his initials; nothing where he has no name either."""
    named = player.name != league.unnamed(player.player_id)
    return player.jersey[:2] or "".join(word[0] for word in player.name.split()[:2] if named)
