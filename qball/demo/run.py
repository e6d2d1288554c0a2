"""Run plays one after another on a game's clocks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from qball import court
from qball.demo.ball import ball_path
from qball.demo.movement import TICK_SECONDS, eased_from, player_paths
from qball.demo.playbook_files import attacking_side, rosters
from qball.demo.playbook_format import ScriptedPlay
from qball.game import HOME
from qball.league import PERIOD_SECONDS, SHOT_CLOCK_SECONDS

INBOUND_SECONDS = 4.0  # from the end of one play to the start of the next shot clock
_FAR_CORNER = complex(court.LENGTH, court.WIDTH)


@dataclass(frozen=True)
class ScriptedRun:
    """A play as it was run. Its paths are by tick, and attack the rim at `court.RIM`."""

    play: ScriptedPlay
    side: int
    stretch: int
    period: int
    start: float  # seconds since tip-off
    players: np.ndarray  # (ticks, 10) complex, in the order of `play.ten`
    ball: np.ndarray  # (ticks,) complex
    ball_height: np.ndarray  # (ticks,)

    @property
    def end(self) -> float:
        return self.start + self.play.seconds

    @property
    def turn(self) -> bool:
        """Whether the team attacks the far rim: the home team does until half time."""
        return (self.side == HOME) == (self.period <= 2)

    def clock(self, seconds: np.ndarray | float) -> np.ndarray:
        """The game clock that long into the play."""
        return np.subtract(self.period * PERIOD_SECONDS - self.start, seconds)

    def at(self, paths: np.ndarray, seconds: np.ndarray | float) -> np.ndarray:
        """Any of its paths, read between ticks."""
        place = np.divide(seconds, TICK_SECONDS)
        before = np.floor(place).astype(int)
        return (paths[before].T + (paths[before + 1] - paths[before]).T * (place - before)).T

    def player_id(self, name: str | None) -> int:
        """0 for nobody."""
        if name is None:
            return 0
        return rosters()[self.side if name in self.play.offense else 1 - self.side].players[name].id


def run_plays(plays: Sequence[ScriptedPlay]) -> list[ScriptedRun]:
    runs: list[ScriptedRun] = []
    for index, play in enumerate(plays):
        before = runs[-1] if runs else None
        if before is not None and play.follows_on:
            runs.append(_run_on(before, play))
            continue
        walk_up = INBOUND_SECONDS + SHOT_CLOCK_SECONDS - play.shot_clock
        period, start = (before.period, before.end + walk_up) if before else (1, walk_up)
        if start + _unbroken_seconds(plays[index:]) >= period * PERIOD_SECONDS:
            period, start = period + 1, period * PERIOD_SECONDS + walk_up
        players = player_paths(play)
        stretch = before.stretch + 1 if before else 0
        runs.append(
            ScriptedRun(
                play, attacking_side(play), stretch, period, start, players, *ball_path(play, players)
            )
        )
    return runs


def _unbroken_seconds(plays: Sequence[ScriptedPlay]) -> float:
    """How long the first play lasts, with those that follow on from it."""
    follows = len(plays) > 1 and plays[1].follows_on
    return plays[0].seconds + (_unbroken_seconds(plays[1:]) if follows else 0)


def _run_on(before: ScriptedRun, play: ScriptedPlay) -> ScriptedRun:
    """Start everyone, and the ball, as the play before left them, but going the other way."""
    last_ticks = before.play.seconds - np.array([TICK_SECONDS, 0])
    order = [before.play.ten.index(name) for name in play.ten]
    earlier, spots = _FAR_CORNER - before.at(before.players, last_ticks)[:, order]
    players = player_paths(play, (spots, (spots - earlier) / TICK_SECONDS))
    ball, height = ball_path(play, players)
    earlier, spot = _FAR_CORNER - before.at(before.ball, last_ticks)
    ball = eased_from(ball[:, None], spot, (spot - earlier) / TICK_SECONDS, seconds=0.3)[:, 0]
    return ScriptedRun(
        play, 1 - before.side, before.stretch, before.period, before.end, players, ball, height
    )
