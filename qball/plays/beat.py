"""The sampling beat: one frame every `BEAT_SECONDS`, so that a game weighs the same at any frame rate."""

import numpy as np

from qball.game import Tracking
from qball.scene import BEAT_SECONDS


def frames_per_beat(tracking: Tracking) -> int:
    """13 at 25 Hz, and 1 for coarse tracking. It is measured over live, unbroken play."""
    steps = np.diff(tracking.time)[(np.diff(tracking.stretch) == 0) & tracking.live[1:]]
    return max(round(BEAT_SECONDS / np.median(steps)), 1) if len(steps) else 1


def on_beat(tracking: Tracking) -> np.ndarray:
    """(n,) whether each frame is sampled."""
    return np.arange(len(tracking)) % frames_per_beat(tracking) == 0
