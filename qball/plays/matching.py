"""The moment of each logged ending: time from the ball, result from the play-by-play.

Every moment at which a player could have let the ball go gets a cost for each ending near it. The cheapest
set of matches is kept that uses each moment once and keeps the scorer's order.
"""

from dataclasses import dataclass

import numpy as np

from qball import court
from qball.game import NOBODY
from qball.plays.ball import AT_RIM_FEET, Ball
from qball.plays.clock import Clock, elapsed
from qball.plays.endings import Ending
from qball.plays.touches import Touches, closest_to_rim

_USUAL_LAG_SECONDS = 1.5  # from the ball's reaching the rim to the scorer's entry
_LAG_SEARCH_SECONDS = 8.0
_WHISTLE_LAG_SECONDS = 0.7  # a whistle stops the clock, so the scorer's delay does not show
_WINDOW_SECONDS = 8.0
_SHORTEST_PUT_BACK_SECONDS = 0.4

# A tip or a quick put-back is no touch: the ball only brushes past him.
_BRUSH_FEET, _BRUSH_HEIGHT = 5.0, 10.5
_BRUSH_FLIGHT_SECONDS = 2.0

_NO_MATCH_COST = 5.5
_COST_PER_SECOND = 0.5
_BRUSH_COST = 1.0
_COST_PER_FOOT = 0.5  # of a brush's distance, of a miss of the rim, or of a spot that contradicts the scorer
_NO_FLIGHT_COST = 1.5  # blocked, fouled, or the tracking stops
_OTHER_PLAYER_COST = 1.5  # an illegal screen or a foul away from the ball
_PLAYED_ON_COST = 3.0  # the ball went on to a teammate
_SPOT_SLACK_FEET, _LAYUP_FEET = 2.5, 10.0


@dataclass(frozen=True)
class _Moments:
    """m moments at which a player might have let the ball go; every array is (m,)."""

    frame: np.ndarray
    holder: np.ndarray
    player_id: np.ndarray
    elapsed: np.ndarray
    brush_cost: np.ndarray  # 0 at the end of a touch
    rim_miss: np.ndarray
    cut_short: np.ndarray
    played_on: np.ndarray
    rim_feet: np.ndarray
    beyond_arc: np.ndarray

    @property
    def at_rim(self) -> np.ndarray:
        """When a shot from there would reach the rim, as `elapsed`."""
        return self.elapsed + 0.4 + self.rim_feet / 22


def match_endings(
    ball: Ball, clock: Clock, holders: np.ndarray, touches: Touches, turns: np.ndarray, endings: list[Ending]
) -> float:
    """Set each ending's `frame`, and make its player the holder there. Returns the scorer's lag in seconds."""
    moments = _moments(ball, clock, holders, touches, turns)
    logged = elapsed(np.array([e.period for e in endings]), np.array([e.game_clock for e in endings]))
    at_rim = moments.at_rim
    lag = _scorer_lag(moments, at_rim, endings, logged)

    options = []
    for index, ending in enumerate(endings):
        near = np.flatnonzero(np.abs(at_rim - (logged[index] - lag)) < _WINDOW_SECONDS)
        near = near[moments.holder[near] // 5 == ending.side]
        if _ends_with_whistle(ending):
            lateness = logged[index] - _WHISTLE_LAG_SECONDS - moments.elapsed[near]
            cost = 2 * _COST_PER_SECOND * np.abs(lateness)
        else:
            cost = _COST_PER_SECOND * np.abs(logged[index] - lag - at_rim[near])
        cost += (_attempt_costs if ending.is_attempt else _loss_costs)(moments, near, ending)
        options += [(index, near[i], cost[i]) for i in np.flatnonzero(cost < _NO_MATCH_COST)]

    for index, moment in _cheapest_in_order(options, ball.tracking.time[moments.frame]):
        ending = endings[index]
        ending.frame, ending.found = int(moments.frame[moment]), True
        holders[ending.frame] = moments.holder[moment]
    _place_the_rest(clock, endings, logged, lag)
    return lag


def _ends_with_whistle(ending: Ending) -> bool:
    return ending.kind in ("and_one", "foul") or (ending.kind == "turnover" and not ending.other_player_id)


def _moments(ball: Ball, clock: Clock, holders: np.ndarray, touches: Touches, turns: np.ndarray) -> _Moments:
    gap = ball.distance + np.maximum(ball.height - _BRUSH_HEIGHT, 0)[:, None]
    nearest = gap < _BRUSH_FEET
    nearest[1:] &= gap[1:] <= gap[:-1]
    nearest[:-1] &= gap[:-1] < gap[1:]
    brush, brusher = np.nonzero(nearest)
    brush, brusher = brush[holders[brush] != brusher], brusher[holders[brush] != brusher]
    brush_end = ball.shifted(brush, ball.frames_in(_BRUSH_FLIGHT_SECONDS))
    brush_cost = _BRUSH_COST + _COST_PER_FOOT * np.maximum(gap[brush, brusher] - 2, 0)

    side = touches.side
    played_on = touches.followed & (np.roll(side, -1) == side) & ~ball.stopped[np.roll(touches.last, -1)]
    never = np.zeros(len(brush), bool)
    frame, holder = np.append(touches.last, brush), np.append(touches.holder, brusher)
    spot = court.turned(ball.tracking.xy[frame, holder // 5, holder % 5], turns[frame, holder // 5])
    moments = _Moments(
        frame=frame,
        holder=holder,
        player_id=ball.tracking.player_ids[frame, holder // 5, holder % 5],
        elapsed=clock.elapsed[frame],
        brush_cost=np.append(np.zeros(len(touches)), brush_cost),
        rim_miss=np.append(touches.rim_miss, closest_to_rim(ball, brush, brush_end)),
        cut_short=np.append(touches.cut_short, never),
        played_on=np.append(played_on & ~touches.cut_short, never),
        rim_feet=court.rim_distance(spot),
        beyond_arc=court.beyond_arc(spot),
    )
    in_play = ~ball.stopped[frame]
    return _Moments(*(column[in_play] for column in vars(moments).values()))


def _scorer_lag(moments: _Moments, at_rim: np.ndarray, endings: list[Ending], logged: np.ndarray) -> float:
    """The median delay over the shots that are plain to see. Negative where the scorer's clock is early."""
    plain = (moments.brush_cost == 0) & (moments.rim_miss < AT_RIM_FEET)
    shooter = np.array([e.player_id if e.kind == "shot" else NOBODY for e in endings])
    delay = logged[:, None] - at_rim[plain]
    close = np.abs(delay - _USUAL_LAG_SECONDS) < _LAG_SEARCH_SECONDS
    delays = delay[close & (shooter[:, None] == moments.player_id[plain])]
    return float(np.median(delays)) if len(delays) else _USUAL_LAG_SECONDS


def _attempt_costs(moments: _Moments, near: np.ndarray, ending: Ending) -> np.ndarray:
    """How unlike this shot each moment is. Whether it went in is never consulted."""
    flight = _COST_PER_FOOT * np.maximum(moments.rim_miss[near] - 2, 0)
    stopped = ending.kind == "foul" or (ending.other_player_id and not ending.field_goal_points)
    excused = (moments.brush_cost[near] == 0) & (moments.cut_short[near] | bool(stopped))
    flight = np.minimum(flight, np.where(excused, _NO_FLIGHT_COST, _PLAYED_ON_COST + 1))

    wrong_feet = moments.beyond_arc[near] * (-1 if ending.shot_value == 3 or ending.free_throws == 3 else 1)
    if ending.detail in ("layup", "dunk"):
        wrong_feet = moments.rim_feet[near] - _LAYUP_FEET
    spot = _COST_PER_FOOT * np.maximum(wrong_feet - _SPOT_SLACK_FEET, 0)
    cost = moments.brush_cost[near] + flight + spot
    return np.where(moments.player_id[near] == ending.player_id, cost, np.inf)


def _loss_costs(moments: _Moments, near: np.ndarray, ending: Ending) -> np.ndarray:
    """How unlike this turnover, or foul away from a shot, each moment is."""
    someone_else = (moments.player_id[near] != ending.player_id) & bool(ending.player_id)
    cost = _OTHER_PLAYER_COST * someone_else + _PLAYED_ON_COST * moments.played_on[near]
    cost += _PLAYED_ON_COST * (moments.rim_miss[near] < AT_RIM_FEET / 2)
    brush = moments.brush_cost[near]
    return cost + np.where(brush > 0, np.where(someone_else, np.inf, brush + _BRUSH_COST), 0)


def _cheapest_in_order(options: list[tuple[int, int, float]], time: np.ndarray) -> list[tuple[int, int]]:
    """Of (ending, moment, cost) options in the endings' order, the best chain that rises in both."""
    if not options:
        return []
    ending, moment, cost = map(np.array, zip(*options, strict=True))
    when, saved = time[moment], _NO_MATCH_COST - cost
    previous = np.full(len(options), -1)
    for option, earlier in enumerate(np.searchsorted(ending, ending)):
        before = saved[:earlier] * (when[:earlier] <= when[option] - _SHORTEST_PUT_BACK_SECONDS)
        if before.any():
            previous[option] = before.argmax()
            saved[option] += before[previous[option]]
    chain, option = [], int(saved.argmax())
    while option >= 0:
        chain.append((int(ending[option]), int(moment[option])))
        option = previous[option]
    return chain


def _place_the_rest(clock: Clock, endings: list[Ending], logged: np.ndarray, lag: float) -> None:
    """An ending that was not found still closes its possession, at the frame that its clock suggests."""
    early = [0 if e.kind == "period_end" or _ends_with_whistle(e) else lag + 1 for e in endings]
    guesses = clock.last_frame_by(logged - early + [e.kind == "period_end" for e in endings])
    found = np.array([e.frame if e.found else len(clock.elapsed) for e in endings])
    ceilings = np.minimum.accumulate(found[::-1])[::-1] - 1
    floor = NOBODY
    for ending, guess, ceiling in zip(endings, guesses.tolist(), ceilings.tolist(), strict=True):
        if not ending.found:
            ending.frame = max(floor, min(guess, ceiling))
        floor = ending.frame
