"""How a game's report names teams, players and times, and says what stands behind a figure."""

from collections.abc import Collection, Iterable, Sequence

import pandas as pd

from qball import league
from qball.analysis.find import Filter, find_link
from qball.analysis.scouting.document import Figure, Tone
from qball.analysis.season.lineups import UNKNOWN
from qball.analysis.wording import counted, full_name, nickname, short_names
from qball.game import Game

Parts = list[str | Figure]  # of a sentence

_QUARTERS = ("first", "second", "third", "fourth")
_HALVES = {(1, 2): "the first half", (3, 4): "the second half"}
_SIZES = {"G": 0, "F": 1, "C": 2}


class Words:
    """`playing` are those who took part: a name is shortened as far as tells them apart."""

    def __init__(self, game: Game, playing: Iterable[int]) -> None:
        self.game = game
        self._short = short_names({each: full_name(each, game.players) for each in playing})

    def team(self, side: int) -> str:
        return nickname(self.game.teams[side])

    def the(self, side: int) -> str:
        """As in "the Clippers". Another league's team goes by its name alone."""
        return "the " * (self.game.teams[side].team_id in league.TEAMS) + self.team(side)

    def name(self, player_id: int) -> str:
        return self._short.get(player_id) or full_name(player_id, self.game.players)

    def five(self, player_ids: Collection[int]) -> list[str]:
        """Their names, guards first."""
        known = sorted((each for each in player_ids if each != UNKNOWN), key=self.size)
        unknown = len(player_ids) - len(known)
        return [*map(self.name, known), *[f"{unknown} unknown"] * (unknown > 0)]

    def size(self, player_id: int) -> tuple[float, float]:
        """A key that puts guards first and centres last."""
        player = self.game.players.get(player_id)
        sizes = [_SIZES[each] for each in (player.position if player else "") if each in _SIZES] or [1]
        return sum(sizes) / len(sizes), (player and player.weight_pounds) or 0

    def link(self, possession_ids: Iterable[int]) -> str:
        """To Replay, playing these."""
        chosen = tuple(sorted({int(each) for each in possession_ids}))
        return find_link(Filter(game_id=self.game.game_id, possession_ids=chosen)) if chosen else ""

    def figure(self, text: str, plays: pd.DataFrame, tone: Tone = "", count: str = "") -> Figure:
        """`plays` are rows of `logged_plays`. The figure counts them all, and opens the tracked.

        `count` says what they are, where that is more telling than how many: "8 of 34 misses".
        """
        tracked = plays["possession_id"].to_numpy()[plays["tracked"].to_numpy(bool)]
        untracked = len(plays) - len(tracked)
        if untracked and not len(tracked) and not count:
            return Figure(text, counted(untracked, "untracked play"), tone=tone)
        count = (count or counted(len(plays), "play")) + f", {untracked} untracked" * (untracked > 0)
        return Figure(text, count, link=self.link(tracked), tone=tone)


def listed(items: Sequence[str]) -> str:
    """As in "Curry, Thompson and Green"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def whose(name: str) -> str:
    return f"{name}’{'s' * (not name.endswith('s'))}"


def score(first: float, second: float) -> str:
    return f"{first:.0f}-{second:.0f}"


def standing(points: int, opponent_points: int) -> str:
    """As in "109-99 down"."""
    if points == opponent_points:
        return score(points, opponent_points)
    ahead = points > opponent_points
    return f"{score(*sorted((points, opponent_points), reverse=True))} {'up' if ahead else 'down'}"


def periods_name(periods: Sequence[int]) -> str:
    """As in "the third quarter", "the first half" and "overtime". They are in order."""
    if half := _HALVES.get(tuple(periods)):  # type: ignore[arg-type]
        return half
    quarters = [_QUARTERS[each - 1] for each in periods if each <= league.REGULAR_PERIODS]
    overtimes = [each for each in periods if each > league.REGULAR_PERIODS]
    names = [f"the {listed(quarters)} quarter{'s' * (len(quarters) > 1)}"] * bool(quarters)
    names += ["overtime"] if overtimes == [league.REGULAR_PERIODS + 1] else map(league.period_name, overtimes)
    return listed(names)


def time_left(period: int, clock: float) -> str:
    """As in "1:47 left in the fourth quarter"."""
    return f"{league.clock_text(clock) if clock >= 1 else 'under a second'} left in {periods_name([period])}"


def unbroken(text: str) -> str:
    """For a table's cell that must not wrap."""
    return text.replace(" ", "\N{NO-BREAK SPACE}")
