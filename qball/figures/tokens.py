"""How teams and players are shown on a court: their colours, short names and shirt numbers."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from qball import league
from qball.analysis import wording
from qball.game import Player

_CLASH = 100  # in RGB: Denver's and Oklahoma City's blues are 80 apart, and look the same on the floor


def kit(team_id: int | None) -> dict[str, str]:
    abbreviation = league.team(team_id).abbreviation if team_id else ""
    return {"abbreviation": abbreviation, "colour": league.team_colours(team_id or 0)[0]}


def kits(first_id: int | None, second_id: int | None) -> list[dict[str, str]]:
    """Of two opponents. Where their colours clash, one changes: the same one, whoever has the ball."""
    both = [kit(first_id), kit(second_id)]
    (first, first_spare), (second, second_spare) = (
        league.team_colours(i or 0) for i in (first_id, second_id)
    )
    if first_id and second_id and _apart(first, second) < _CLASH:
        changes = [(_apart(first_spare, second), first_id, 0), (_apart(second_spare, first), second_id, 1)]
        side = max(changes)[-1]
        both[side]["colour"] = (first_spare, second_spare)[side]
    return both


def _apart(colour: str, other: str) -> float:
    return math.dist(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]))


def people(
    ids: Sequence[int], players: Mapping[int, Player], seen: frozenset[int] | None, bench: Iterable[int] = ()
) -> list[dict[str, Any]]:
    """How each of the ten is shown. `seen` holds those whom the model knows, where there is a model.

    Short names also tell the ten from those on the `bench`, so that a substitution changes nobody's.
    """
    known = league.known_players()
    ten = [players.get(player_id) or known.get(player_id) for player_id in ids]
    names = [
        player.name if player and player.name != league.unnamed(player.player_id) else "" for player in ten
    ]
    short = wording.short_names({i: wording.full_name(i, players) for i in (*bench, *ids)})
    shown = []
    for slot, (player_id, player, name) in enumerate(zip(ids, ten, names, strict=True)):
        role = f"{'O' if slot < 5 else 'X'}{slot % 5 + 1}"  # as on a coach's board
        shown.append(
            {
                "name": name or (league.unnamed(player_id) if player_id else "League-average player"),
                "short": short[player_id] if name else role,
                "jersey": (wording.shirt(player) if player else "") or role,
                "unseen": bool(player_id) and seen is not None and player_id not in seen,
            }
        )
    return shown
