"""Possessions: the touches between two endings, given to the team that had the ball."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from qball import court
from qball.game import NOBODY
from qball.plays.ball import AT_RIM_FEET, Ball
from qball.plays.clock import Clock, elapsed
from qball.plays.endings import Ending
from qball.plays.touches import Touches

_CONTROL_SECONDS = (
    3.0  # less time on the ball is a deflection or a scramble, unless the scorer says otherwise
)
_UNLOGGED_CONTROL_SECONDS = 1.5  # the same, where there is no scorer to ask
_LOST_SECONDS = 6.0  # with no play-by-play, a longer gap may hide an ending
_BUZZER_SECONDS = 3.0
_LAYUP_FEET = 6.0
_INBOUND_SECONDS = 3.0  # from the throw-in to the clock's start
_LINE_FEET = 1.0  # an inbounder leans in, so his chest may be this far inside the line
INBOUNDER_SECONDS = 0.52  # the ball is dead in his hands, so only his pass is part of the possession


@dataclass(frozen=True)
class Possession:
    ending: Ending
    side: int
    touches: list[int]  # rows of `Touches`, all of this side
    inbounded: list[int]  # those of them that are throw-ins


def seen_endings(ball: Ball, clock: Clock, touches: Touches, turns: np.ndarray, after: float) -> list[Ending]:
    """Shots that only the ball shows, after the `elapsed` moment where the play-by-play stops."""
    tracking, side, last = ball.tracking, touches.side, touches.last
    own_rim = ball.far_end[touches.flight_end] == turns[last, side]
    shots = (touches.rim_miss < AT_RIM_FEET) & own_rim & ~ball.stopped[last] & (clock.elapsed[last] > after)
    endings = []
    for frame, holder in zip(last[shots].tolist(), touches.holder[shots].tolist(), strict=True):
        team, slot = divmod(holder, 5)
        spot = court.turned(tracking.xy[frame, team, slot], turns[frame, team])
        ending = _unlogged("shot", ball, frame, team, int(tracking.player_ids[frame, team, slot]))
        ending.detail = "layup" if court.rim_distance(spot) < _LAYUP_FEET else "jump_shot"
        ending.shot_value = 3 if court.beyond_arc(spot) > 0 else 2
        endings.append(ending)
    return endings


def logged_until(endings: list[Ending]) -> float:
    """The `elapsed` moment after which the play-by-play says nothing."""
    return max((float(elapsed(e.period, e.game_clock)) for e in endings), default=0.0)


class _Cutter:
    """Plain lists, because this walks the touches one by one."""

    def __init__(self, ball: Ball, clock: Clock, touches: Touches, turns: np.ndarray, until: float) -> None:
        self.ball, self.touches = ball, touches
        self.side: list[int] = touches.side.tolist()
        self.seconds: list[float] = (touches.released - touches.caught).tolist()
        self.period: list[int] = ball.tracking.period[touches.last].tolist()
        self.unlogged: list[bool] = (clock.elapsed[touches.last] > until).tolist()
        self.start: list[float] = clock.elapsed[touches.first].tolist()
        self.end: list[float] = clock.elapsed[touches.last].tolist()
        self.dead = ball.stopped[touches.last]
        spot = ball.players[touches.last, touches.holder]
        own_end = np.where(turns[touches.last, touches.side], spot.real, court.LENGTH - spot.real)
        inside = np.minimum(
            np.minimum(spot.real, court.LENGTH - spot.real), np.minimum(spot.imag, court.WIDTH - spot.imag)
        )
        to_teammate = touches.followed & (np.roll(touches.side, -1) == touches.side)
        to_teammate &= np.roll(touches.holder, -1) != touches.holder
        in_time = np.roll(touches.caught, -1) - touches.released < _INBOUND_SECONDS
        restarts = self.dead & ~np.roll(self.dead, -1) & in_time & (inside < 3 * _LINE_FEET)
        self.after_basket: list[bool] = (~self.dead & to_teammate & (own_end < _LINE_FEET)).tolist()
        self.throw_in: list[bool] = (to_teammate & restarts).tolist()

    def possessions(self, rows: list[int], ending: Ending | None) -> list[Possession]:
        """Those made of `rows`, the touches up to an ending (or to the last frame)."""
        spells = self._spells(rows, ending)
        found = []
        for index, spell in enumerate(spells):
            side = self.side[spell[0]]
            if ending and index == len(spells) - 1 and self._closes(ending, spell):
                found.append(self._possession(ending, side, spell))
            elif self._held(spell) >= self._control(spell):
                taker = spells[index + 1][0] if index + 1 < len(spells) else None
                found.append(self._possession(self._unexplained(spell[-1], taker), side, spell))
        return found

    def _closes(self, ending: Ending, spell: list[int]) -> bool:
        lost = elapsed(ending.period, ending.game_clock) - self.end[spell[-1]]
        return ending.side in (self.side[spell[0]], NOBODY) and lost < 2 * 24

    def _held(self, spell: list[int]) -> float:
        return sum(self.seconds[row] for row in spell)

    def _control(self, spell: list[int]) -> float:
        return _UNLOGGED_CONTROL_SECONDS if self.unlogged[spell[0]] else _CONTROL_SECONDS

    def _spells(self, rows: list[int], ending: Ending | None) -> list[list[int]]:
        """Runs of one side's touches, without the other side's deflections."""
        spells: list[list[int]] = []
        pieces = [list(run) for _, run in groupby(rows, self.side.__getitem__)]
        for index, piece in enumerate(pieces):
            side = self.side[piece[0]]
            against = bool(spells) and self.side[spells[-1][0]] != side
            if against and self._held(piece) < self._control(piece):
                ends_it = ending is not None and ending.side == side
                takes_over = self._held(piece) > self._held(spells[-1])
                holder_ends_it = ending is not None and ending.side == 1 - side
                last_word = index == len(pieces) - 1
                if not (ends_it or (takes_over and not (holder_ends_it and last_word))):
                    continue
            for row in piece:
                if spells and self._continues(spells[-1][-1], row):
                    spells[-1].append(row)
                else:
                    spells.append([row])
        return spells

    def _continues(self, earlier: int, row: int) -> bool:
        lost = self.unlogged[row] and self.start[row] - self.end[earlier] > _LOST_SECONDS
        return self.side[earlier] == self.side[row] and self.period[earlier] == self.period[row] and not lost

    def _possession(self, ending: Ending, side: int, spell: list[int]) -> Possession:
        """After a basket it starts at the throw-in, not with whoever took the ball from the net."""
        start = max(
            (i for i, row in enumerate(spell[:3]) if self.after_basket[row] and row != spell[-1]), default=0
        )
        spell = spell[start:]
        return Possession(ending, side, spell, [r for r in spell if self.throw_in[r] or self.after_basket[r]])

    def _unexplained(self, row: int, taker: int | None) -> Ending:
        """With no scorer, a ball lost in live play is a turnover and one held at the buzzer ends the period."""
        tracking, frame = self.ball.tracking, int(self.touches.last[row])
        ending = _unlogged("unknown", self.ball, frame, self.side[row], 0)
        ending.found = False
        if self.unlogged[row] and ending.game_clock < _BUZZER_SECONDS:
            ending.kind = "period_end"
        elif self.unlogged[row] and taker is not None and self.side[taker] != self.side[row]:
            taken = self.touches.first[taker]
            if taken <= self.ball.stretch_last[frame] and not self.ball.stopped[frame : taken + 1].any():
                ending.kind, ending.found = "turnover", True
                ending.player_id = int(tracking.player_ids[frame].ravel()[self.touches.holder[row]])
        return ending


def find_possessions(
    ball: Ball, clock: Clock, touches: Touches, turns: np.ndarray, endings: list[Ending], until: float
) -> list[Possession]:
    """Each ending closes the last spell of its team before it. An ending with no tracked spell gets none."""
    cutter = _Cutter(ball, clock, touches, turns, until)
    in_play = np.flatnonzero(~cutter.dead | cutter.throw_in)
    bounds = np.searchsorted(touches.first[in_play], [e.frame for e in endings], side="right")
    closers: list[Ending | None] = [*endings, None]
    return [
        possession
        for rows, ending in zip(np.split(in_play, bounds), closers, strict=True)
        for possession in cutter.possessions(rows.tolist(), ending)
    ]


def _unlogged(kind: str, ball: Ball, frame: int, side: int, player_id: int) -> Ending:
    period, game_clock = int(ball.tracking.period[frame]), float(ball.tracking.game_clock[frame])
    return Ending(kind, period, game_clock, side, player_id, frame=frame, found=True)
