"""Which rim each team attacks."""

import numpy as np

from qball.game import AWAY, HOME
from qball.plays.ball import AT_RIM_FEET, Ball
from qball.plays.touches import Touches


def find_turns(ball: Ball, touches: Touches) -> np.ndarray:
    """(n, 2) by frame and side: True where that side attacks the far rim.

    In each period the shots vote. With few or none, positions decide: defenders stand between their men and
    their own rim, so on average a team is nearer that end than its opponent is.
    """
    period = ball.tracking.period.astype(np.intp)
    shots = (touches.rim_miss < AT_RIM_FEET) & ~ball.stopped[touches.last]
    says_home_far = ball.far_end[touches.flight_end[shots]] == (touches.side[shots] == HOME)
    votes = np.bincount(period[touches.last[shots]], np.where(says_home_far, 1, -1), period.max() + 1)

    team_x = ball.players.real.reshape(-1, 2, 5) @ np.full(5, 0.2, np.float32)
    goal_side_feet = (team_x[:, AWAY] - team_x[:, HOME]) * ~ball.stopped
    # About 3 ft for a minute weighs as much as that minute's three or four shots.
    home_far = (votes + np.bincount(period, goal_side_feet) * ball.step_seconds / 60 > 0)[period]
    return np.column_stack([home_far, ~home_far])
