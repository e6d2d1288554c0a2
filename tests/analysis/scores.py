"""Scores made up for a test, the same in every scene."""

import numpy as np

from qball.scores import Scores

EVEN = (0.1, 0.2, 0.2, 0.2, 0.2, 0.1)


def made_up_scores(
    count, points, probability=EVEN, doubt=0.0, allowance=0.0, seconds_left=12.0, trusted=True
):
    points, probability = (np.tile(np.array(row, float), (count, 1)) for row in (points, probability))
    spread = doubt * np.array([-1, 0, 1])[:, None] * np.arange(6)
    unused = np.zeros((count, 4))
    return Scores(
        probability=probability,
        option_points=points,
        q_ball=points / 2,
        team_q_ball=points / 4,
        shot_quality=points[:, 0].copy(),
        shot_type_probability=unused,
        shot_type_points=unused,
        resampled_points=points[:, None] + spread,
        released_points=points[:, 0].copy(),
        arrives=np.full((count, 4), 0.9),
        motion_probability=probability,
        seconds_left=np.full(count, seconds_left),
        shot_allowance=np.full(count, allowance),
        trusted=np.full(count, trusted),
    )
