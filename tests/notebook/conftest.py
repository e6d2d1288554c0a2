import pytest

import qball
from tests.season.conftest import unskilled_model, use_card  # noqa: F401


@pytest.fixture
def game():
    return qball.open_game("demo")


@pytest.fixture
def scene(game):
    """Curry, with the ball, as the demo's first pick and roll is set."""
    return game.scene(1, "11:48")
