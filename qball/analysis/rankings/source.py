"""Which games a ranking rests on, and which it leaves out."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec

from qball import league
from qball.analysis.season import Season
from qball.game import Player
from qball.library.store import GameInfo, Library


class Source(msgspec.Struct, frozen=True):
    games: int
    first_quarters: int  # games of which nothing more is tracked
    possessions: int
    first_date: str
    last_date: str
    tracked: int | None = None  # of the possessions, where they come from the play-by-play

    @classmethod
    def of(cls, games: Sequence[GameInfo], possessions: int, tracked: int | None = None) -> "Source":
        dates = sorted(info.date for info in games if info.date) or [""]
        first_quarters = sum(info.periods == (1,) for info in games)
        return cls(len(games), first_quarters, possessions, dates[0], dates[-1], tracked)


def rankable(library: Library) -> list[GameInfo]:
    """The real games whose results are known."""
    return [info for info in library.games() if info.has_play_by_play and not info.scripted]


def damaged_games(season: Season) -> dict[str, str]:
    """Id -> error, for the games that do not open, and those found damaged while being scored."""
    unopened, listed = season.library.damaged(), {info.game_id for info in season.library.games()}
    return unopened | {game_id: why for game_id, why in season.damaged.copy().items() if game_id in listed}


def names_of(ids: Iterable[int], players: Mapping[int, Player]) -> dict[int, str]:
    known = league.known_players() | dict(players)
    return {int(id_): known[id_].name for id_ in ids if id_ in known}
