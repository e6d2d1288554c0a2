import shutil

import pytest

from qball.analysis.season import Season
from qball.library.store import Library
from qball.models.bundle import load_model
from qball.paths import ASSETS
from tests.season.league import small_league


@pytest.fixture(scope="session")
def model():
    return load_model(ASSETS / "model")


@pytest.fixture(scope="session")
def league_folder(tmp_path_factory):
    return small_league(tmp_path_factory.mktemp("league")).folder


@pytest.fixture
def library(league_folder, tmp_path):
    """The small league, unscored, as this test's own library."""
    return Library(shutil.copytree(league_folder, tmp_path / "library"))


@pytest.fixture(scope="session")
def scored(league_folder, tmp_path_factory, model):
    """The small league with its scores. Read it only."""
    folder = shutil.copytree(league_folder, tmp_path_factory.mktemp("scored") / "library")
    season = Season(Library(folder), model.card.fingerprint)
    season.fill(model)
    return season
