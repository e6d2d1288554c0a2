"""Every frame in which a player might have released the ball: the ends of touches, and brushes.

A *brush* is the ball's passing close to a player who does not hold it, as in a tip or a quick put-back.
It becomes a touch only if a play-by-play row is matched to it.
"""

from dataclasses import dataclass

import numpy as np

from qball import court
from qball.arrays import Batch, runs
from qball.plays.ball import AT_RIM_FEET, REACH_HEIGHT, Ball
from qball.plays.clock import Clock
from qball.plays.quick_touches import before_release
from qball.plays.touches import Touches, closest_to_rim

_BRUSH_FEET = 5.5
_FLIGHT_SECONDS = 2.0
_CONTEST_SECONDS, _CONTEST_FEET = 1.0, 2.5  # the feet are a penalty, so that a clean flight is preferred
_RESUMED_SECONDS = 0.2  # a ball that is at the rim this soon in a stretch was shot before it began
_GOING_UP_HEIGHT = 6.5  # above his head: when the tracking stops here, a shot is on its way


@dataclass(frozen=True)
class ReleaseCandidates(Batch):
    """m candidates of live play; every array is (m,)."""

    frame: np.ndarray
    holder: np.ndarray
    player_id: np.ndarray
    timecode: np.ndarray
    brush: np.ndarray
    gap: np.ndarray  # feet from a brush to the player; 0 for a touch
    rim_miss: np.ndarray
    cut_short: np.ndarray  # he still had the ball at a whistle or at the end of a stretch
    lost_going_up: np.ndarray  # the stretch ends with the ball in the air
    played_on: np.ndarray  # seconds for which his team then kept it
    rim_feet: np.ndarray  # of the player
    beyond_arc: np.ndarray
    at_rim: np.ndarray  # the timecode at which a shot from there would reach the rim

    @classmethod
    def of(
        cls, ball: Ball, clock: Clock, holders: np.ndarray, touches: Touches, turns: np.ndarray
    ) -> "ReleaseCandidates":
        brush, brusher, gap = _brushes(ball, holders)
        brush_end = ball.shifted(brush, ball.frames_in(_FLIGHT_SECONDS))
        rim_miss = closest_to_rim(ball, brush, brush_end)
        brush = before_release(ball, holders, brush, brusher, ball.height[brush] > REACH_HEIGHT)
        frame, holder = np.append(touches.last, brush), np.append(touches.holder, brusher)
        side, slot = np.divmod(holder, 5)
        spot = court.turned(ball.tracking.xy[frame, side, slot], turns[frame, side])
        rim_feet = court.rim_distance(spot)

        end, time = touches.flight_end, ball.tracking.time
        lost = ~touches.followed & (time[end] - time[touches.last] < _FLIGHT_SECONDS)
        # A hand near a rising shot looks like a catch, so the flight is followed a little further.
        further = ball.shifted(touches.last, ball.frames_in(_CONTEST_SECONDS))
        past_a_hand = closest_to_rim(ball, touches.last, further) + _CONTEST_FEET
        never = np.zeros(len(brush), bool)
        candidates = cls(
            frame=frame,
            holder=holder,
            player_id=ball.tracking.player_ids[frame, side, slot],
            timecode=clock.timecode[frame],
            brush=np.arange(len(frame)) >= len(touches),
            gap=np.append(np.zeros(len(touches)), gap),
            rim_miss=np.append(np.minimum(touches.rim_miss, past_a_hand), rim_miss),
            cut_short=np.append(touches.cut_short, never),
            lost_going_up=np.append(lost & (ball.height[end] > _GOING_UP_HEIGHT), never),
            played_on=np.append(_played_on(ball, touches), never),
            rim_feet=rim_feet,
            beyond_arc=court.beyond_arc(spot),
            at_rim=clock.timecode[frame] + 0.4 + rim_feet / 22,  # 0.5 s for a layup, 1.5 s for a three
        )
        return candidates[~ball.stopped[frame]]


def _played_on(ball: Ball, touches: Touches) -> np.ndarray:
    """(t,) seconds from the next catch to the last release before the team loses the ball or play stops."""
    if not len(touches):
        return np.zeros(0)
    first, last = runs(touches.side, ball.tracking.stretch[touches.last], ball.stopped[touches.last])
    last = np.repeat(last, last - first + 1)
    return (touches.released[last] - np.roll(touches.caught, -1)) * (last > np.arange(len(touches)))


def _brushes(ball: Ball, holders: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The frame, player and gap of each closest approach. The last frame at the rim counts as one."""
    gap = ball.distance + np.maximum(ball.height - REACH_HEIGHT, 0)[:, None] / 2
    last_chance = (ball.rim_miss < AT_RIM_FEET) & (np.roll(ball.rim_miss, -1) >= AT_RIM_FEET)
    closest = gap < _BRUSH_FEET
    closest[1:] &= (gap[1:] <= gap[:-1]) | (ball.stretch_first[1:] != ball.stretch_first[:-1])[:, None]
    closest[:-1] &= (gap[:-1] < gap[1:]) | last_chance[:-1, None]
    resumed = ball.tracking.time - ball.tracking.time[ball.stretch_first] < _RESUMED_SECONDS
    closest[resumed & (np.abs(ball.from_rim) < AT_RIM_FEET)] = False
    frame, player = np.nonzero(closest)
    unheld = holders[frame] != player
    return frame[unheld], player[unheld], gap[frame, player][unheld]
