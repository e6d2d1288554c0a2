"""How long the ball is in the air."""

import numpy as np

# Within a tenth of a second of the median real flight, from 6 ft to 40 ft.
_PASS_START_SECONDS, _PASS_SPEED = 0.15, 40.0
_SHOT_FEET, _SHOT_SECONDS = (0.0, 8.0, 24.0, 94.0), (0.35, 0.9, 1.35, 2.4)


def pass_seconds(feet: np.ndarray | float) -> np.ndarray:
    """From the release to the catch, for players this far apart."""
    return _PASS_START_SECONDS + np.asarray(feet) / _PASS_SPEED


def shot_seconds(feet: np.ndarray | float) -> np.ndarray:
    """From the release to the rim."""
    return np.asarray(np.interp(feet, _SHOT_FEET, _SHOT_SECONDS))
