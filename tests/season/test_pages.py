"""The pages' states that a task in the browser does not pass through."""

import json
import re
import threading

import msgspec
import pytest
from streamlit.testing.v1 import AppTest

from dashboard import shell
from dashboard.components.forms import Submission
from dashboard.jobs import scoring
from dashboard.replay.panels import saving
from qball.analysis.find import Filter, find
from qball.analysis.links import from_query
from qball.analysis.season import Season
from qball.library.bookmarks import Bookmark
from qball.library.saved import MAX_ITEMS, MAX_NOTE, SavedWork
from qball.paths import APP_ROOT
from tests.season.league import COARSE, FINE, store, with_gaps


@pytest.fixture(autouse=True)
def no_scoring_left_running():
    yield
    if thread := scoring._current()._thread:
        thread.join()


def replay(panel, **query):
    app = AppTest.from_file(str(APP_ROOT / "dashboard" / "main.py"), default_timeout=120)
    app.query_params.update(query, panel=panel)
    app.run()
    assert not app.exception
    return app


def words(app):
    kinds = (app.markdown, app.caption, app.info, app.warning, app.error)
    return " ".join(element.value for kind in kinds for element in kind).replace("\\", "")


def test_any_page_starts_the_scoring_once_the_model_is_loaded(library):
    shell.model()
    replay("Game")
    scoring._current()._thread.join()
    assert scoring.season().waiting() == []
    assert len(list((library.folder / "scores").rglob("*.zip"))) == 3


def test_scoring_waits_while_someone_drags_and_shows_its_progress(library, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(scoring.live, "wait_for_drags", released.wait)
    try:
        app = replay("Find")
        assert "42 plays" in words(app)
        assert "0 of 3 games" in app.get("progress")[0].proto.text
    finally:
        released.set()
    scoring._current()._thread.join()
    assert not app.run().get("progress")
    assert "expected" in words(app)


@pytest.mark.parametrize("panel", ["Find", "Similar", "Review", "Saved"])
def test_every_panel_works_on_the_demo_alone(panel, tmp_path):
    shell.model()
    app = replay(panel)
    assert not app.error
    assert {
        "Find": "14 plays",
        "Similar": "Of the nearest",
        "Review": "No turnover",
        "Saved": "No playlists",
    }[panel] in words(app)
    assert not (tmp_path / "library").exists()


def test_the_report_opens_on_the_team_under_review(library):
    for team in library.info(COARSE).teams:
        app = replay("Review", game=COARSE, whose=team.team_id)
        next(button for button in app.button if button.label == "Shot quality and luck").click().run()
        assert [switch.value for switch in app.segmented_control if switch.label == "Team"] == [team.team_id]


def test_the_reports_heading_is_the_true_score_whatever_is_tracked(library):
    game = with_gaps(COARSE)
    store(library, game)
    app = replay("Review", game=COARSE)
    next(button for button in app.button if button.label == "Shot quality and luck").click().run()
    home, away = game.play_by_play[["home_score", "away_score"]].iloc[-1]
    for heading in (
        f"Warriors {away}",
        f"Offense: {away} scored",
        f"Defense: {home} allowed",
        "untracked play",
    ):
        assert heading in words(app)


def test_a_shared_app_shows_playlists_but_offers_no_change(library, monkeypatch):
    SavedWork(library.folder).add("Film", [Bookmark.of(COARSE, library.table(COARSE, "possessions"), 1)])
    for allowed in (True, False):
        monkeypatch.setattr(shell, "can_change_library", lambda allowed=allowed: allowed)
        labels = {button.label for button in replay("Saved").button}
        assert "Play all" in labels
        assert ("Add to playlist" in labels, "Edit" in labels) == (allowed, allowed)


def test_find_gives_a_play_one_value_and_counts_what_it_cannot_show(library, model):
    store(library, with_gaps(FINE))
    Season(library, model.card.fingerprint).score(FINE, model)
    app = replay("Find", in_game=FINE)
    figures = [float(row.figure) for row in app.session_state["panel_listed"] if row.figure[-1:].isdigit()]
    mean, count = re.search(r"([\d.]+) expected on (\d+)", words(app)).groups()
    assert (float(mean), int(count)) == pytest.approx((sum(figures) / len(figures), len(figures)), abs=0.01)
    assert "**1 more** in the play-by-play, not tracked · Tracking stops early in 1 " in words(app)


def test_a_link_with_every_filter_keeps_them_all_and_similar_takes_them(library, model):
    Season(library, model.card.fingerprint).fill(model)
    query = {"player": "201939", "role": "handler", "actions": "ball~screen_drive", "zones": "rim_corner"}
    query |= {
        "shot_clock": "0.5_23",
        "margin": "-17_30",
        "recent": "2",
        "second_chance": "0",
        "stretch": "0_90",
    }
    wanted, _ = from_query(Filter, query)
    count = len(find(scoring.season().snapshot(), wanted))
    assert 0 < count < 10
    app = replay("Find", **query)
    assert f"**{count} plays** · " in words(app)
    assert "Q1 12:00 to Q1 10:30 · last 2 games · at the rim or from the corner" in words(app)
    assert app.session_state["address_session"].pages[""].state.filter == wanted
    like = replay("Similar", game="demo", filtered="1", **query)
    assert len(like.session_state["panel_listed"]) == count


def test_a_full_playlist_of_the_longest_notes_fits_in_a_message(library):
    marks = [Bookmark.of(COARSE, library.table(COARSE, "possessions"), 1)] * MAX_ITEMS
    SavedWork(library.folder).add("Film", marks, "\N{BASKETBALL AND HOOP}" * MAX_NOTE)
    app = replay("Saved")
    app.session_state["plays_Playlist_pages"] = (
        SavedWork(library.folder).playlists()[0].playlist_id,
        MAX_ITEMS,
    )
    largest = max(element.proto.ByteSize() for element in app.run().get("bidi_component"))
    assert MAX_ITEMS * 200 < largest < 5e6


def test_damaged_saved_work_leaves_the_court_working(library):
    SavedWork(library.folder).path.write_bytes(b"not a database" * 99)
    app = replay("Saved")
    assert "is damaged" in app.error[0].value
    assert "Storyboard" in {button.label for button in app.button}


def test_a_playlist_lists_reviews_decisions_as_they_were_and_other_plays_by_their_stories(library, model):
    def listed(app):
        data = (json.loads(element.proto.json or "{}") for element in app.get("bidi_component"))
        return next(json.loads(each["rows"]) for each in data if "followed" in each)

    scoring.season().score(COARSE, model)
    review = replay("Review", decisions="best")
    decisions = [(row["text"], row["figure"]) for row in listed(review)]
    next(button for button in review.button if button.label == "Add to playlist").click().run()
    form = review.session_state["panel_form_exchange"].form
    assert form.fields[0].options[-1] == f"All {len(decisions)} decisions in the list"
    for what in ("1", "0"):
        values = {"what": what, "playlist": "Film", "note": ""}
        saving._store(Submission("add", msgspec.to_builtins(form.subject), values), saving.Changes())
    *kept, play = listed(replay("Saved"))
    assert [(row["text"], row["figure"]) for row in kept] == decisions
    assert play["note"] == library.table(COARSE, "possessions")["description"][0] != play["text"]
