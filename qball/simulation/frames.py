"""One run at the rate of real tracking: smooth paths, and a ball that is dribbled, passed and shot."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d

from qball import court
from qball.demo.ball import ARM_FEET, GATHER_SECONDS, GRAVITY, HOLD_HEIGHT, RADIUS, dribble_depth
from qball.game import NOBODY
from qball.models.movement import MovementState, Routes
from qball.plays.ball import REACH_HEIGHT, segment_distance
from qball.scene import BEAT_SECONDS
from qball.simulation.flight import pass_seconds, shot_seconds
from qball.simulation.paths import PAST, SHOT, TURNOVER, beats_in
from qball.simulation.physics import limited
from qball.simulation.play import BALL, PLAYER_ROUTES, Play
from qball.simulation.stepper import move
from qball.simulation.valuation import Runs

if TYPE_CHECKING:
    from qball.models.model import Model

FRAME_SECONDS = 0.04
_LINGER_SECONDS = 0.4  # after the ball has reached the rim or a defender
_STRIP_SECONDS = 0.35
_CORNER_SECONDS = 0.08  # a route's corners are rounded over about this long
_HAND_SECONDS = 0.15  # and the ball changes sides over this long
_PASS_HEIGHT = 4.7


@dataclass(frozen=True)
class Frames:
    """n frames from time 0, and the k touches in them."""

    seconds: np.ndarray  # (n,)
    xy: np.ndarray  # (n, 10, 2)
    ball: np.ndarray  # (n, 3)
    handler: np.ndarray  # (n,) NOBODY while the ball flies, and once it is shot or lost
    holders: np.ndarray  # (k,) slots
    first: np.ndarray  # (k,) the frames of each catch
    last: np.ndarray  # (k,) and of each release. The last ends the possession
    arrival: int  # the frame in which the shot reaches the rim, or a defender has the ball


def frames_of(model: Model, play: Play, runs: Runs, run: int) -> Frames:
    """It goes on until the ball is at the rim or with the defense. Whether a shot drops is not shown."""
    one = runs[[run]]
    end, ending, touches = float(one.end_seconds[0]), one.ending[0], slice(one.touches[0])
    holders, thief = one.holders[0, touches], _thief(one)
    if ending == SHOT:
        flight = float(shot_seconds(court.rim_distance(one.end_xy[0])))
    elif one.lost_pass_to[0] != NOBODY:
        flight = float(pass_seconds(np.hypot(*(one.xy_at(np.array([[end]]))[0, 0, thief] - one.end_xy[0]))))
    else:
        flight = _STRIP_SECONDS * (ending == TURNOVER)
    length = max(end + flight + _LINGER_SECONDS * (flight > 0), FRAME_SECONDS)
    seconds = np.arange(round(length / FRAME_SECONDS) + 1) * FRAME_SECONDS
    spots = _smooth_spots(play, _followed_through(model, one, int(beats_in(seconds[-1]))), seconds)

    first, last = _touch_frames(
        one.caught[0, touches], np.minimum(one.released[0, touches], end), len(seconds)
    )
    handler = np.full(len(seconds), NOBODY)
    for holder, caught, released in zip(holders, first, last, strict=True):
        handler[caught : released + 1] = holder
    arrival = min(int(last[-1]) + round(flight / FRAME_SECONDS), len(seconds) - 1)
    frames = Frames(seconds, court.xy_of(spots), np.empty(0), handler, holders, first, last, arrival)
    ball = _ball(frames, spots, NOBODY if ending == SHOT else thief)
    if BALL in play.routes:
        recorded = seconds <= min(play.routes[BALL][-1][0], end if ending == TURNOVER else np.inf)
        ball[recorded] = play.along(BALL, seconds[recorded])
    return replace(frames, ball=ball)


def _thief(one: Runs) -> int:
    """The defender nearest to the lost pass's line, or else to the handler."""
    spots = court.spots_of(one.xy_at(one.end_seconds[:, None])[0, 0])
    handler, target = spots[one.last_handler[0]], one.lost_pass_to[0]
    line = 0j if target == NOBODY else spots[target] - handler
    return 5 + int(segment_distance(spots[5:] - handler - line / 4, np.array(line * 0.75)).argmin())


def _followed_through(model: Model, one: Runs, steps: int) -> np.ndarray:
    """(2 + steps, 10) spots from the beat before the scene. A run stops at its shot, so this steps on."""
    taken = int(one.steps[0])
    track = list(one.track[0, PAST - 1 : PAST + taken + 1])
    state = MovementState.of(one.scenes_at(taken * BEAT_SECONDS))
    routes = Routes.free(1)
    routes.handler[:] = NOBODY if one.ending[0] == SHOT else state.handler
    for step in range(taken + 1, steps + 1):
        track.append(move(model, state, routes, np.array([NOBODY]))[0])
        ball = one.ball_at(np.array([[step * BEAT_SECONDS]]))[:, 0]
        state = state.advanced(track[-1][None], ball, routes.handler[:, 0])
    spots = court.spots_of(np.array(track, float))
    spots[0] = np.where(np.isnan(spots[0]), 2 * spots[1] - spots[2], spots[0])
    return spots


def _smooth_spots(play: Play, beats: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """(n, 10) along his route, or a spline through the beats. Curves cut corners, so limits apply anew."""
    spots = CubicSpline(np.arange(-1, len(beats) - 1) * BEAT_SECONDS, beats, bc_type="natural")(seconds)
    free = np.ones(spots.shape, bool)
    routed = seconds <= beats_in(play.given_seconds) * BEAT_SECONDS
    for slot, name in enumerate(PLAYER_ROUTES):
        if name in play.routes:
            spots[routed, slot], free[routed, slot] = court.spots_of(play.along(name, seconds[routed])), False
    # Reflecting each end through itself leaves the first frame as the scene has it.
    margin = round(4 * _CORNER_SECONDS / FRAME_SECONDS)
    padded = np.pad(spots, ((margin, margin), (0, 0)), "reflect", reflect_type="odd")
    spots = gaussian_filter1d(padded, _CORNER_SECONDS / FRAME_SECONDS, axis=0)[margin:-margin]
    # An inbounder is out of bounds for as long as the run has him there.
    free &= court.feet_inside(spots) > np.where(court.feet_inside(spots[0]) < 0, 0, -np.inf)
    for frame in range(1, len(spots)):
        spots[frame] = limited(spots[None, frame - 1], spots[None, frame], free[None, frame], FRAME_SECONDS)[
            0
        ]
    return spots


def _touch_frames(caught: np.ndarray, released: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The first and last frame of each touch: at least one each, in order. A play may end before a catch."""
    first, last = (np.round(times.clip(0) / FRAME_SECONDS).astype(int) for times in (caught, released))
    for touch in range(len(first)):
        first[touch] = max(first[touch], last[touch - 1] + 1 if touch else 0)
        last[touch] = max(last[touch], first[touch])
    return first.clip(max=count - 1), last.clip(max=count - 1)


def _ball(frames: Frames, spots: np.ndarray, taker: int) -> np.ndarray:
    """(n, 3). After the last touch it goes to the defender `taker`, or with NOBODY to the rim."""
    seconds, count = frames.seconds, len(frames.seconds)
    velocity = np.gradient(spots, FRAME_SECONDS, axis=0)
    side = np.exp(1j * np.angle(velocity / 8 + (0.5 + 0.8j) * np.exp(1j * np.angle(court.RIM_SPOT - spots))))
    hands = spots + ARM_FEET * gaussian_filter1d(side, _HAND_SECONDS / FRAME_SECONDS, axis=0)
    spot, height = np.full(count, court.RIM_SPOT), np.full(count, HOLD_HEIGHT)
    for touch, (holder, first, last) in enumerate(
        zip(frames.holders, frames.first, frames.last, strict=True)
    ):
        held, shot = slice(first, last + 1), taker == NOBODY and touch == len(frames.holders) - 1
        spot[held] = hands[held, holder]
        height[held] = _held_height(seconds[held], np.abs(velocity[held, holder]), shot)
    after = slice(frames.arrival, count)
    if taker == NOBODY:
        height[after] = court.RIM_HEIGHT + RADIUS
    elif frames.arrival > frames.last[-1]:
        spot[after] = hands[after, taker]
    for thrown, lands in zip(frames.last, [*frames.first[1:], frames.arrival], strict=True):
        flight, share = slice(thrown, lands + 1), np.linspace(0, 1, lands + 1 - thrown)
        lift = GRAVITY / 2 * (seconds[lands] - seconds[thrown]) ** 2 * share * (1 - share)
        spot[flight] = spot[thrown] + (spot[lands] - spot[thrown]) * share
        height[flight] = height[thrown] + (height[lands] - height[thrown]) * share + lift
    return np.column_stack([spot.real, spot.imag, height])


def _held_height(seconds: np.ndarray, speed: np.ndarray, shoots: bool) -> np.ndarray:
    gather = max(seconds[-1] - GATHER_SECONDS, seconds[0])
    height = np.interp(
        seconds, [gather, seconds[-1]], [HOLD_HEIGHT, REACH_HEIGHT if shoots else _PASS_HEIGHT]
    )
    return height - dribble_depth(seconds, speed, seconds[0], gather)
