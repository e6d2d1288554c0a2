import json
import shutil

import pytest
import streamlit as st

from qball.analysis.season import Season
from qball.library.store import Library
from qball.models.bundle import load_model
from qball.models.card import CARD_FILE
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


@pytest.fixture
def use_card(tmp_path, monkeypatch):
    """Use the shipped weights under a card that `change` has edited."""

    def use(change):
        folder = shutil.copytree(ASSETS / "model", tmp_path / "model")
        card = json.loads((folder / CARD_FILE).read_bytes())
        change(card)
        (folder / CARD_FILE).write_text(json.dumps(card))
        monkeypatch.setenv("QBALL_MODEL", str(folder))
        st.cache_resource.clear()  # pages keep a card's tables under the fingerprint of its weights

    yield use
    st.cache_resource.clear()


@pytest.fixture
def unskilled_model(use_card):
    use_card(lambda card: card["evaluation"]["value"]["frames"].update(skill=-0.01))
