import numpy as np
import pytest

from qball.library.store import Library
from qball.models.bundle import load_model
from qball.paths import ASSETS
from qball.plays.scenes import scenes_at


@pytest.fixture(scope="session")
def model():
    return load_model(ASSETS / "model")


@pytest.fixture(scope="session")
def demo():
    return Library().load("demo")


@pytest.fixture(scope="session")
def scenes(demo):
    """Every tenth frame of the demo in which someone has the ball."""
    game, plays = demo
    return scenes_at(game, plays, np.flatnonzero(plays.handler >= 0)[::10])


@pytest.fixture
def plain_scene():
    spots = [(30, 25), (22, 6), (22, 44), (4, 48), (9, 17)]
    return {
        "format": 1,
        "handler": 0,
        "held_seconds": 1.0,
        "shot_clock": 14.0,
        "offense": [{"player_id": None, "x": x, "y": y} for x, y in spots],
        "defense": [{"player_id": None, "x": 0.8 * x + 1, "y": 0.8 * y + 5} for x, y in spots],
    }
