"""Tracking as files give it: one row for each player or ball seen, in frames that may lack anyone."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from qball import court
from qball.errors import InputError

BALL = -1
MAX_FRAMES = 500_000  # a game has about 80,000
MAX_PERIOD = 20
_NEAR_COURT_FEET = 6.0  # players stay this near the lines nearly all the time
_SHARE_NEAR_COURT = 0.95
_LEAST_WIDTH_FEET = 18.0  # a court in metres or yards is narrower than this, and ten players never are


@dataclass(frozen=True)
class RawTracking:
    """n frames in time order, and r rows that each place one player, or the ball, in one of them."""

    period: np.ndarray  # (n,) float64; NaN for a blank, as in the other columns
    wall_seconds: np.ndarray | None  # (n,) strictly rising, where the layout has a wall clock
    game_clock: np.ndarray  # (n,)
    shot_clock: np.ndarray  # (n,)
    frame: np.ndarray  # (r,) int
    team_id: np.ndarray  # (r,)
    player_id: np.ndarray  # (r,) BALL for the ball
    xyz: np.ndarray  # (r, 3)

    def take(self, frames: np.ndarray) -> RawTracking:
        """Only these frames, in this order."""
        renumbered = np.full(len(self.period), -1)
        renumbered[frames] = np.arange(len(frames))
        frame = renumbered[self.frame]
        rows = frame >= 0
        return RawTracking(
            self.period[frames],
            None if self.wall_seconds is None else self.wall_seconds[frames],
            self.game_clock[frames],
            self.shot_clock[frames],
            frame[rows],
            self.team_id[rows],
            self.player_id[rows],
            self.xyz[rows],
        )


def check_frame_count(count: int) -> None:
    if count > MAX_FRAMES:
        raise InputError(f"it has more than the limit of {MAX_FRAMES:,} frames for one game.")


def check_feet(xy: np.ndarray) -> None:
    """Refuse (r, 2) positions of players that are in other units, or measured from another corner."""
    xy = xy[np.isfinite(xy[:, 0] + xy[:, 1])]
    if not len(xy):
        raise InputError("it holds only the ball, and no positions of players.")
    (left, top), (right, bottom) = np.percentile(xy, [1, 99], axis=0, method="nearest")
    if near_court(xy, _NEAR_COURT_FEET).mean() < _SHARE_NEAR_COURT or bottom < _LEAST_WIDTH_FEET:
        raise InputError(
            f"its coordinates (x {left:.4g} to {right:.4g}, y {top:.4g} to {bottom:.4g}) cannot be feet "
            f"on an NBA court, where x runs from 0 to {court.LENGTH:.0f} and y from 0 to {court.WIDTH:.0f}."
        )


def near_court(points: np.ndarray, margin: float) -> np.ndarray:
    """(r, 2 or 3) -> (r,) whether each is on the court, or within `margin` feet of its lines."""
    x, y = points[:, 0], points[:, 1]
    return (x >= -margin) & (x <= court.LENGTH + margin) & (y >= -margin) & (y <= court.WIDTH + margin)
