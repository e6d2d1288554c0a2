"""Periods, clocks and players as a coach says them."""

from collections.abc import Mapping

from qball.game import Player
from qball.readers import league
from qball.readers.sightings import REGULAR_PERIODS


def period_name(period: int) -> str:
    overtime = period - REGULAR_PERIODS
    return f"Q{period}" if overtime < 1 else "OT" if overtime == 1 else f"{overtime}OT"


def clock_text(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02d}"


def when(period: int, clock: float) -> str:
    return f"{period_name(period)} {clock_text(clock)}"


def signed(value: float, decimals: int = 2) -> str:
    return f"{value:+z.{decimals}f}".replace("-", "−")


def full_name(player_id: int, players: Mapping[int, Player]) -> str:
    player = players.get(player_id) or league.known_players().get(player_id)
    return player.name if player and player.name else league.unnamed(player_id)


def surname(name: str) -> str:
    return name if name.startswith(league.unnamed(0)[:-1]) else name.split(" ", 1)[-1]
