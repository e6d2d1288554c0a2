import pytest

from qball.analysis.replay import clip_of
from qball.demo import demo_game
from qball.models.bundle import load_model
from qball.paths import ASSETS
from qball.plays.label import label_game


@pytest.fixture(scope="session")
def model():
    return load_model(ASSETS / "model")


@pytest.fixture(scope="session")
def demo_clips():
    game = demo_game()
    plays = label_game(game)
    return [clip_of(game, plays, possession) for possession in (0, 4, 8, 10)]


@pytest.fixture
def play():
    """A play file's content: five spaced attackers, each with his man, and the first has the ball."""
    spots = [(30, 25), (24, 8), (24, 42), (4, 2), (9, 33)]
    guards = [(x + (5.25 - x) / 6, y + (25 - y) / 6) for x, y in spots]
    offense, defense = ([{"x": x, "y": y, "vx": 0, "vy": 0} for x, y in five] for five in (spots, guards))
    scene = {"format": 1, "handler": 0, "held_seconds": 2, "shot_clock": 14}
    return {"format": 1, "scene": scene | {"offense": offense, "defense": defense}}
