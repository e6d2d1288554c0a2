"""Endings that only the tracking shows. Their results are unknown."""

import numpy as np

from qball import court
from qball.game import Tracking
from qball.plays.ball import AT_RIM_FEET, Ball
from qball.plays.clock import Clock, timecode
from qball.plays.endings import Ending
from qball.plays.touches import Touches

_LAYUP_FEET = 6.0
_LOB_FEET = 2.25
_ARC_HEIGHT, _AIR_BALL_FEET = 11.5, 8.0  # a ball this high need only head for the rim
_BUZZER_SECONDS = 2.0


def unlogged_frames(tracking: Tracking, clock: Clock, logged: list[Ending]) -> np.ndarray:
    """(n,) True after the last logged ending of each period: everywhere, if there is no play-by-play."""
    until = np.zeros(int(tracking.period.max()) + 1)
    for ending in logged:
        until[ending.period] = max(until[ending.period], float(timecode(ending.period, ending.game_clock)))
    return clock.timecode > until[tracking.period]


def seen_shots(ball: Ball, touches: Touches, turns: np.ndarray, unlogged: np.ndarray) -> list[Ending]:
    """Flights from a player to the rim that he attacks, in the `unlogged` frames."""
    last, side = touches.last, touches.side
    own_rim = ball.far_end[touches.flight_end] == turns[last, side]
    in_play = ~ball.stopped[last] & unlogged[last]
    # A lob comes as near to the rim as an air ball does, but a teammate catches it.
    caught = touches.followed & (np.roll(side, -1) == side) & (np.roll(touches.holder, -1) != touches.holder)
    top = np.maximum.reduceat(ball.height, np.column_stack([last, touches.flight_end]).ravel())[::2]
    allowed = np.select([caught, top > _ARC_HEIGHT], [_LOB_FEET, _AIR_BALL_FEET], AT_RIM_FEET)
    endings = []
    for row in np.flatnonzero((touches.rim_miss < allowed) & own_rim & in_play).tolist():
        frame, slot = last[row], touches.holder[row] % 5
        spot = court.turned(ball.tracking.xy[frame, side[row], slot], turns[frame, side[row]])
        shot = _at_release("shot", ball, touches, row, found=True)
        shot.detail = "layup" if court.rim_distance(spot) < _LAYUP_FEET else "jump_shot"
        shot.shot_value = 3 if court.beyond_arc(spot) > 0 else 2
        endings.append(shot)
    return endings


def unexplained_ending(
    ball: Ball, touches: Touches, row: int, following: int | None, unlogged: bool
) -> Ending:
    """For a spell that stops at touch `row` with no ending. The next one starts at touch `following`.

    With no log, a ball lost in live play is a turnover, and one held at the buzzer ends the period.
    """
    frame = touches.last[row]
    if unlogged and ball.tracking.game_clock[frame] < _BUZZER_SECONDS:
        return _at_release("period_end", ball, touches, row, found=False)
    if unlogged and following is not None and touches.side[following] != touches.side[row]:
        taken = touches.first[following]
        if taken <= ball.stretch_last[frame] and not ball.stopped[frame : taken + 1].any():
            return _at_release("turnover", ball, touches, row, found=True)
    return _at_release("unknown", ball, touches, row, found=False)


def _at_release(kind: str, ball: Ball, touches: Touches, row: int, found: bool) -> Ending:
    tracking, frame = ball.tracking, int(touches.last[row])
    side, slot = divmod(int(touches.holder[row]), 5)
    player_id = int(tracking.player_ids[frame, side, slot]) if found else 0
    period, game_clock = int(tracking.period[frame]), float(tracking.game_clock[frame])
    return Ending(kind, period, game_clock, side, player_id, frame=frame, found=found)
