"""What the Rankings page and its slide say, and what they decline to say."""

import io
import shutil

import pandas as pd
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from dashboard import shell
from dashboard.components import tables
from qball.analysis.rankings.ordering import possible_ranks
from qball.analysis.rankings.ratings import library_ratings
from qball.figures.rankings import top_ten
from qball.paths import APP_ROOT
from tests.season.league import COARSE
from tests.season.test_pages import no_scoring_left_running, words  # noqa: F401

PER_HUNDRED, PAPER = "Per 100 possessions", "Q-Ball (Yanai et al.)"
VIEWS = [(view, measure) for view in ("Players", "Teams", "Lineups") for measure in (PER_HUNDRED, PAPER)]


@pytest.fixture
def page(monkeypatch):
    """Opens the page with these choices. Returns its words, and its table's cells by column."""

    st.cache_resource.clear()  # a card with other tables keeps its fingerprint

    def open_(**choices):
        drawn = {}
        monkeypatch.setattr(
            tables, "pick", lambda _, columns, *__, **___: drawn.update({c.title: c.cells for c in columns})
        )
        app = AppTest.from_file(str(APP_ROOT / "dashboard" / "main.py"), default_timeout=120).run()
        app.switch_page("rankings/page.py").query_params.update(choices)
        assert not app.run().exception
        return words(app), drawn

    return open_


@pytest.fixture
def own_games(scored, tmp_path):
    return shutil.copytree(scored.library.folder, tmp_path / "library")


@pytest.mark.parametrize(("ranking", "measure"), [*VIEWS, ("Substitutions", PER_HUNDRED)])
def test_a_small_library_says_what_it_rests_on(ranking, measure, page, own_games):
    said, table = page(ranking=ranking, measure=measure, data="My library", minimum=20)
    assert "3 games from your library" in said
    assert "first quarters only" in said
    assert table["Team"]


@pytest.fixture
def files(monkeypatch):
    """By name, a function that reads each file that the page offers."""
    offered = {}

    def offer(label, content, name, *_, **__):
        offered[name] = lambda: pd.read_csv(io.BytesIO(content()))

    monkeypatch.setattr(shell, "download_button", offer)
    return offered


@pytest.mark.parametrize("measure", [PER_HUNDRED, PAPER])
def test_the_download_holds_the_team_that_is_picked(measure, page, files):
    page(measure=measure, team="Golden State Warriors")
    ((name, read),) = files.items()
    assert name.endswith("-GSW.csv")
    assert set(read()["team_id"]) == {1610612744}


def test_the_download_of_fifth_men_holds_those_of_the_four_that_are_picked(page, files):
    _, table = page(ranking="Substitutions", bench="Golden State Warriors")
    rows = files["q-ball-substitutions-GSW.csv"]()
    assert sorted(rows["player"]) == sorted(cell.text for cell in table["Fifth man"])


@pytest.mark.parametrize("measure", [PER_HUNDRED, PAPER])
def test_players_who_cannot_be_told_apart_are_listed_by_possessions(measure, page, own_games):
    said, table = page(measure=measure, data="My library", minimum=1)
    sizes = [cell.order for cell in table["Possessions" if measure == PER_HUNDRED else "Possessions with"]]
    assert "too wide to put these in order" in said
    assert "Rank" not in table
    assert sizes == sorted(sizes, reverse=True)


def test_an_empty_library_says_what_to_do(page):
    assert "nothing of yours to rank" in page(data="My library")[0]


def test_the_page_opens_on_value_added_with_a_range_for_each_rank(page, use_card, scored, model):
    ratings = library_ratings(scored, model.card)
    ratings.players.loc[0, ["total", "total_low", "total_high"]] = [50, 45, 55]
    use_card(lambda card: card["tables"].update(ratings=ratings.to_plain()))
    said, table = page(minimum=1)
    assert "The 3 games that the model was trained and tested on · 42 possessions of play-by-play" in said
    assert {"Offense", "Shot-making", "Shot selection", "Passing", "Turnovers", "Defense"} < table.keys()
    assert (table["Total"][0].text, table["Total"][0].margin) == ("+50.0", "±5.0")
    assert [cell.text[:2] for cell in table["Rank"][:2]] == ["1", "2–"]


def test_a_bundle_from_before_the_ratings_opens_on_the_papers_measures(page, use_card):
    use_card(lambda card: card["tables"].pop("ratings", None))
    said, table = page()
    assert "carries only the Q-Ball score" in said
    assert len(table["Impact"]) > 100


def test_a_damaged_game_is_named_as_left_out(page, own_games):
    (own_games / "games" / f"{COARSE}.zip").write_bytes(b"cut short")
    said, _ = page(data="My library")
    assert f"1 game left out. Game {COARSE} is damaged" in said
    assert "2 games from your library" in said


def test_a_model_with_no_skill_shows_only_what_needs_no_model(page, own_games, unskilled_model):
    for ranking, measure in VIEWS:
        said, table = page(ranking=ranking, measure=measure, data="My library")
        needs_model = ranking == "Players" or measure == PAPER
        assert ("no better than" in said, not table) == (needs_model, needs_model)


@pytest.mark.parametrize(
    ("margin", "ranks", "sentence"), [(0.1, {"1", "2"}, "could truly hold"), (9, {"1–2"}, "not settled")]
)
def test_a_slide_numbers_its_rows_only_as_far_as_the_intervals_allow(margin, ranks, sentence):
    rows = pd.DataFrame({"team": "GSW", "size": 90, "value": [2.0, 1.0]})
    rows = rows.assign(low=rows["value"] - margin, high=rows["value"] + margin)
    rows = rows.join(possible_ranks(rows["low"], rows["high"]))
    _, reading, *texts = top_ten("Players: value", ["A", "B"], rows, ".1f", "Source").data[-1].text
    assert sentence in reading
    assert {text for text in texts if text[:1].isdigit()} == ranks
