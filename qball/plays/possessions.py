"""Possessions: the touches between two endings, given to the team that had the ball."""

from dataclasses import dataclass
from itertools import groupby, zip_longest

import numpy as np

from qball.game import NOBODY
from qball.plays.ball import Ball
from qball.plays.clock import Clock, timecode
from qball.plays.endings import Ending
from qball.plays.throw_ins import ThrowIns
from qball.plays.touches import Touches
from qball.plays.unlogged import unexplained_ending

# Less time on the ball is a deflection or a scramble. Where there is a log, an unlogged change needs more.
_CONTROL_SECONDS, _UNLOGGED_CONTROL_SECONDS = 3.0, 1.0
_LOST_SECONDS = 6.0  # with no play-by-play, a longer gap may hide an ending
_LONGEST_SECONDS = 48.0  # two shot clocks: an ending further away belongs to another possession
_SCRAMBLE_SECONDS = 12.0  # no fight for the ball lasts longer
_RESET_SECONDS = 2.0  # a shot clock that gains this much on the game clock was reset
_NET_TOUCHES = 2  # how many may handle the ball between the net and the inbounder


@dataclass(frozen=True)
class Possession:
    ending: Ending
    side: int
    touches: list[int]  # rows of `Touches`, all of this side


def find_possessions(
    ball: Ball,
    clock: Clock,
    touches: Touches,
    throw_ins: ThrowIns,
    endings: list[Ending],
    unlogged: np.ndarray,
) -> list[Possession]:
    """Each ending closes its team's last spell before it; an ending with no tracked spell is dropped."""
    spells = _Spells(ball, clock, touches, unlogged)
    endings = [ending for ending in endings if not ending.keeps_ball]
    in_play = np.flatnonzero(~ball.stopped[touches.last] | throw_ins.after_whistle)
    bounds = np.searchsorted(touches.first[in_play], [ending.frame for ending in endings], side="right")
    possessions = []
    carried: list[int] = []
    for rows, closer in zip(np.split(in_play, bounds), [*endings, None], strict=True):
        found = spells.among(carried + rows.tolist(), closer.possession_side if closer else NOBODY)
        carried = found.pop() if found and closer and spells.goes_on_past(found[-1], closer) else []
        for index, spell in enumerate(found):
            following = found[index + 1][0] if index + 1 < len(found) else None
            if closer and following is None and spells.ends_in(spell, closer):
                ending = closer
            elif spells.in_control(spell):
                ending = unexplained_ending(ball, touches, spell[-1], following, spells.unlogged[spell[-1]])
            else:
                continue
            # After a basket it starts at the throw-in, not with whoever took the ball from the net.
            inbounder = np.flatnonzero(throw_ins.after_basket[spell[:-1][: _NET_TOUCHES + 1]])
            possessions.append(Possession(ending, spells.side[spell[0]], spell[inbounder.max(initial=0) :]))
    return possessions


class _Spells:
    """A spell is a run of one side's touches, without the other side's deflections."""

    def __init__(self, ball: Ball, clock: Clock, touches: Touches, unlogged: np.ndarray) -> None:
        self.ball, self.touches = ball, touches
        self.side: list[int] = touches.side.tolist()
        self.seconds: list[float] = (touches.released - touches.caught).tolist()
        self.start: list[float] = clock.timecode[touches.first].tolist()
        self.end: list[float] = clock.timecode[touches.last].tolist()
        self.unlogged: list[bool] = unlogged[touches.last].tolist()

    def among(self, rows: list[int], ending_side: int) -> list[list[int]]:
        """The spells in `rows`, which lead up to an ending by `ending_side`."""
        spells: list[list[int]] = []
        runs = [list(group) for _, group in groupby(rows, self.side.__getitem__)]
        for run, following in zip_longest(runs, runs[1:]):
            side = self.side[run[0]]
            if spells and side not in (ending_side, self.side[spells[-1][0]]):
                # An unbroken shot clock shows that one team kept the ball, but not which.
                is_owner = ending_side != NOBODY or self._held(spells[-1]) > self._held(run)
                if is_owner and following and self._kept_ball(spells[-1][-1], following[0]):
                    continue
                outlasts = self._held(run) > self._held(spells[-1]) and run[-1] != rows[-1]
                if not (outlasts or self.in_control(run)):
                    continue
            for row in run:
                if spells and self._continues(spells[-1][-1], row):
                    spells[-1].append(row)
                else:
                    spells.append([row])
        return spells

    def in_control(self, spell: list[int]) -> bool:
        needed = _UNLOGGED_CONTROL_SECONDS if self.unlogged[spell[0]] else _CONTROL_SECONDS
        return self._held(spell) >= needed

    def ends_in(self, spell: list[int], ending: Ending) -> bool:
        unseen_seconds = timecode(ending.period, ending.game_clock) - self.end[spell[-1]]
        return ending.possession_side in (self.side[spell[0]], NOBODY) and bool(
            abs(unseen_seconds) < _LONGEST_SECONDS
        )

    def goes_on_past(self, spell: list[int], ending: Ending) -> bool:
        """Whether the other team's ending, placed by the log's late clock, fell inside this spell."""
        if ending.found or ending.possession_side in (self.side[spell[0]], NOBODY):
            return False
        row = int(np.searchsorted(self.touches.first, ending.frame, side="right"))
        same_side = self.side[row : row + 1] == [self.side[spell[0]]]
        return same_side and self.start[row] - self.end[spell[-1]] < _LOST_SECONDS

    def _kept_ball(self, before: int, after: int) -> bool:
        """Whether a team never lost control between two touches, however long an opponent was nearest.

        The shot clock is reset at every change of control. Where it is off, a ball that stays at one end
        between two logged endings is taken not to have changed teams.
        """
        frames = slice(self.touches.last[before], self.touches.last[after] + 1)
        tracking = self.ball.tracking
        if self.start[after] - self.end[before] >= _SCRAMBLE_SECONDS:
            return False
        expires = tracking.game_clock[frames] - tracking.shot_clock[frames]
        if np.isnan(expires).any():
            return not self.unlogged[after] and len(np.unique(self.ball.far_end[frames])) == 1
        return bool(np.ptp(expires) < _RESET_SECONDS)

    def _held(self, spell: list[int]) -> float:
        return sum(self.seconds[row] for row in spell)

    def _continues(self, earlier: int, row: int) -> bool:
        longest = _LOST_SECONDS if self.unlogged[row] else _LONGEST_SECONDS
        return self.side[earlier] == self.side[row] and self.start[row] - self.end[earlier] < longest
