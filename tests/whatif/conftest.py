import pytest

from qball.analysis.cases import presets
from qball.analysis.replay import clip_of
from qball.demo import demo_game
from qball.models.bundle import load_model
from qball.paths import ASSETS
from qball.plays.label import label_game


@pytest.fixture(scope="session")
def model():
    return load_model(ASSETS / "model")


@pytest.fixture(scope="session")
def closeout():
    """Thompson has the ball in the corner, and Redick, the first defender, runs at him."""
    return presets()["closeout"].original


@pytest.fixture(scope="session")
def replayed():
    """A frame of the demo, with paths, the ball and both clocks, whose handler is not listed first."""
    game = demo_game()
    clip = clip_of(game, label_game(game), 0)
    return clip.scene(next(row for row in clip.scored_rows[60:] if clip.handler[row] > 0))
