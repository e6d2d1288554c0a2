"""Match each logged ending to a frame: its time comes from the ball, its result from the play-by-play.

Each release candidate gets a cost for each ending near it. We keep the cheapest set of matches that uses
each candidate once and preserves the order of the log.
"""

import numpy as np

from qball.game import NOBODY
from qball.plays.ball import AT_RIM_FEET, HITS_RIM_FEET, REACH_FEET, Ball
from qball.plays.clock import Clock, timecode
from qball.plays.endings import Ending
from qball.plays.release_candidates import ReleaseCandidates

_USUAL_LAG_SECONDS = 1.5  # from the ball's reaching the rim to the scorekeeper's entry
_LAG_SEARCH_SECONDS = 8.0
_WHISTLE_LAG_SECONDS = 0.7  # a whistle stops the clock, which hides most of the scorekeeper's delay
_WINDOW_SECONDS = 30.0  # a scorekeeper who has fallen behind enters several rows under one clock
_STEAL_SECONDS = 0.7  # from the release to the steal
_SHORTEST_PUT_BACK_SECONDS = 0.4
_MISTAKEN_FEET, _MISTAKEN_SECONDS = 3.5, 1.5  # how near a misplaced ball stays to the shooter, and how long

# All costs share one scale. A match is made only if it costs less than leaving the ending unmatched.
_NO_MATCH_COST = 6.0
_COST_PER_SECOND = 0.5
_SLOW_CLOCK_COST = 1.0  # the clock ran on after a whistle
_WRONG_CLOCK_COST = 4.25  # his shot is clearly tracked, but far from the logged time
_BRUSH_COST = 1.75
_COST_PER_FOOT = 0.5  # of a brush's distance, of a miss of the rim, or of a spot that contradicts the log
_NO_FLIGHT_COST = 1.5  # blocked, fouled, or the tracking stops
_LOST_FLIGHT_COST = 4.5  # no flight and no reason for that; the cameras do sometimes lose the ball
_OTHER_PLAYER_COST = 1.5  # an illegal screen or a foul away from the ball
_PLAYED_ON_COST = 3.0  # against a turnover: his team kept the ball (1 a second, up to this), or he shot
_SPOT_SLACK_FEET, _LAYUP_FEET = 2.5, 10.0  # a spot contradicts the log only beyond these


def match_endings(
    ball: Ball, clock: Clock, candidates: ReleaseCandidates, holders: np.ndarray, endings: list[Ending]
) -> float:
    """Set each ending's `frame`, and make its player the holder there. Returns the log's lag in seconds."""
    logged = timecode(np.array([e.period for e in endings]), np.array([e.game_clock for e in endings]))
    lag = _log_lag(candidates, endings, logged)

    options = []
    for index, ending in enumerate(endings):
        near = np.flatnonzero(np.abs(candidates.timecode - logged[index]) < _WINDOW_SECONDS)
        near = near[candidates.holder[near] // 5 == ending.side]
        cost = _time_costs(candidates, near, ending, logged[index], lag)
        cost += (_attempt_costs if ending.is_attempt else _loss_costs)(candidates, near, ending)
        options += [(index, near[i], cost[i]) for i in np.flatnonzero(cost < _NO_MATCH_COST)]

    previous = NOBODY
    for index, candidate in _cheapest_in_order(options, ball.tracking.time[candidates.frame]):
        ending = endings[index]
        ending.frame, ending.found = int(candidates.frame[candidate]), True
        if candidates.brush[candidate]:
            ending.frame = _give_ball(ball, holders, candidates.holder[candidate], ending.frame, previous)
        previous = ending.frame
    _place_unmatched(clock, endings, logged, lag)
    return lag


def _give_ball(ball: Ball, holders: np.ndarray, holder: int, brush: int, previous: int) -> int:
    """Make the player of a matched brush its holder, and return the frame of his release.

    If the ball was in his hands just before, but credited to a screener or to nobody, that was his touch.
    """
    start = max(int(ball.stretch_first[brush]), brush - ball.frames_in(_MISTAKEN_SECONDS), previous + 2)
    back = np.arange(brush, start - 1, -1)
    by_him = ball.distance[back, holder] < _MISTAKEN_FEET
    by_him &= (back == brush) | (ball.rim_miss[back] > HITS_RIM_FEET)
    held = back[np.logical_and.accumulate(by_him) & ball.in_hand(back, np.array(holder))]
    first, last = (held[-1], held[0]) if len(held) else (brush, brush)
    holders[last + 1 : brush + 1] = NOBODY
    holders[first : last + 1] = holder
    return int(last)


def _ends_with_whistle(ending: Ending) -> bool:
    return ending.kind in ("and_one", "foul") or (ending.kind == "turnover" and not ending.other_player_id)


def _log_lag(candidates: ReleaseCandidates, endings: list[Ending], logged: np.ndarray) -> float:
    """The median delay from a clearly tracked shot to its row. Negative where the log's clock is early."""
    plain = ~candidates.brush & (candidates.rim_miss < AT_RIM_FEET)
    shooter = np.array([e.player_id if e.kind == "shot" else NOBODY for e in endings])
    delay = logged[:, None] - candidates.at_rim[plain]
    close = np.abs(delay - _USUAL_LAG_SECONDS) < _LAG_SEARCH_SECONDS
    delays = delay[close & (shooter[:, None] == candidates.player_id[plain])]
    return float(np.median(delays)) if len(delays) else _USUAL_LAG_SECONDS


def _time_costs(
    candidates: ReleaseCandidates, near: np.ndarray, ending: Ending, logged: float, lag: float
) -> np.ndarray:
    result = candidates.at_rim[near] if ending.is_attempt else candidates.timecode[near] + _STEAL_SECONDS
    seconds_off = np.abs(logged - lag - result)
    cost = _COST_PER_SECOND * seconds_off
    if _ends_with_whistle(ending):
        lateness = logged - _WHISTLE_LAG_SECONDS - candidates.timecode[near]
        cost = np.minimum(2 * _COST_PER_SECOND * np.abs(lateness), cost + _SLOW_CLOCK_COST)
    if ending.is_shot:
        plain = ~candidates.brush[near] & (candidates.rim_miss[near] < AT_RIM_FEET)
        cost = np.minimum(cost, np.where(plain, _WRONG_CLOCK_COST + seconds_off / _WINDOW_SECONDS, np.inf))
    return cost


def _attempt_costs(candidates: ReleaseCandidates, near: np.ndarray, ending: Ending) -> np.ndarray:
    """The cost of each candidate as this shot. Unless blocked or fouled, the ball must reach the rim."""
    brush, cut_short = candidates.brush[near], candidates.cut_short[near]
    blocked = bool(ending.other_player_id) and not ending.field_goal_points
    excused = candidates.lost_going_up[near] | (cut_short & _ends_with_whistle(ending))
    excused |= blocked or ending.kind == "foul"
    worst = np.where(excused, _NO_FLIGHT_COST, np.where(brush | cut_short, np.inf, _LOST_FLIGHT_COST))
    flight = np.minimum(_COST_PER_FOOT * np.maximum(candidates.rim_miss[near] - 2, 0), worst)

    three = ending.shot_value == 3 or ending.free_throws == 3
    wrong_feet = candidates.beyond_arc[near] * (-1 if three else 1)
    if ending.detail in ("layup", "dunk"):
        wrong_feet = candidates.rim_feet[near] - _LAYUP_FEET
    spot = _COST_PER_FOOT * np.maximum(wrong_feet - _SPOT_SLACK_FEET, 0)
    cost = _brush_costs(candidates, near) + flight + spot
    return np.where(candidates.player_id[near] == ending.player_id, cost, np.inf)


def _loss_costs(candidates: ReleaseCandidates, near: np.ndarray, ending: Ending) -> np.ndarray:
    """The cost of each candidate as this turnover, or as this foul away from a shot."""
    someone_else = (candidates.player_id[near] != ending.player_id) & bool(ending.player_id)
    surprise = 2.0 if ending.detail in ("bad_pass", "lost_ball") else 0.5 if ending.kind == "foul" else 1.0
    cost = surprise * _OTHER_PLAYER_COST * someone_else
    cost += np.minimum(candidates.played_on[near], _PLAYED_ON_COST)
    cost += _PLAYED_ON_COST * (candidates.rim_miss[near] < AT_RIM_FEET / 2)
    cost += np.where(candidates.brush[near], np.where(someone_else, np.inf, _BRUSH_COST), 0)
    return cost + _brush_costs(candidates, near)


def _brush_costs(candidates: ReleaseCandidates, near: np.ndarray) -> np.ndarray:
    out_of_reach = np.maximum(candidates.gap[near] - REACH_FEET, 0)
    return _BRUSH_COST * candidates.brush[near] + _COST_PER_FOOT * out_of_reach


def _cheapest_in_order(options: list[tuple[int, int, float]], time: np.ndarray) -> list[tuple[int, int]]:
    """The cheapest chain of (ending, candidate, cost) options that is in order of both log and time."""
    if not options:
        return []
    ending, candidate, cost = map(np.array, zip(*options, strict=True))
    when, saved = time[candidate], _NO_MATCH_COST - cost
    previous = np.full(len(options), -1)
    for option, earlier in enumerate(np.searchsorted(ending, ending)):
        before = saved[:earlier] * (when[:earlier] <= when[option] - _SHORTEST_PUT_BACK_SECONDS)
        if before.any():
            previous[option] = before.argmax()
            saved[option] += before[previous[option]]
    chain, option = [], int(saved.argmax())
    while option >= 0:
        chain.append((int(ending[option]), int(candidate[option])))
        option = previous[option]
    return chain


def _place_unmatched(clock: Clock, endings: list[Ending], logged: np.ndarray, lag: float) -> None:
    """Give each unmatched ending the frame that its clock suggests, so that it still closes a possession."""
    early = [0 if e.kind == "period_end" or _ends_with_whistle(e) else lag + 1 for e in endings]
    guesses = clock.last_frame_by(logged - early + [e.kind == "period_end" for e in endings])
    found = np.array([e.frame if e.found else len(clock.timecode) for e in endings])
    ceilings = np.minimum.accumulate(found[::-1])[::-1] - 1
    floor = NOBODY
    for ending, guess, ceiling in zip(endings, guesses.tolist(), ceilings.tolist(), strict=True):
        if not ending.found:
            ending.frame = max(floor, min(guess, ceiling))
        floor = ending.frame
