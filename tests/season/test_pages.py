"""The pages' states that a task in the browser does not pass through."""

import threading

import pytest
from streamlit.testing.v1 import AppTest

from dashboard import indexing, shell
from qball.library.bookmarks import Bookmark
from qball.library.saved import SavedWork
from qball.paths import APP_ROOT
from tests.season.league import COARSE


@pytest.fixture(autouse=True)
def no_scoring_left_running():
    yield
    if thread := indexing._current()._thread:
        thread.join()


def replay(panel, **query):
    app = AppTest.from_file(str(APP_ROOT / "dashboard" / "main.py"), default_timeout=120)
    app.session_state["panel"] = panel
    app.query_params.update(query)
    app.run()
    assert not app.exception
    return app


def words(app):
    kinds = (app.markdown, app.caption, app.info, app.warning, app.error)
    return " ".join(element.value for kind in kinds for element in kind).replace("\\", "")


def test_any_page_starts_the_scoring_once_the_model_is_loaded(library):
    shell.model()
    replay("Game")
    indexing._current()._thread.join()
    assert indexing.season().waiting() == []
    assert len(list((library.folder / "scores").rglob("*.zip"))) == 3


def test_scoring_waits_while_someone_drags_and_shows_its_progress(library, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(indexing.live, "wait_for_drags", released.wait)
    try:
        app = replay("Find")
        assert "42 plays" in words(app)
        assert "0 of 3 games" in app.get("progress")[0].proto.text
    finally:
        released.set()
    indexing._current()._thread.join()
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


def test_a_shared_app_shows_playlists_but_offers_no_change(library, monkeypatch):
    SavedWork(library.folder).add("Film", [Bookmark.of(COARSE, library.table(COARSE, "possessions"), 1)])
    for allowed in (True, False):
        monkeypatch.setattr(shell, "can_change_library", lambda allowed=allowed: allowed)
        labels = {button.label for button in replay("Saved").button}
        assert "Play all" in labels
        assert ("Add to playlist" in labels, "Edit" in labels) == (allowed, allowed)


def test_damaged_saved_work_leaves_the_court_working(library):
    SavedWork(library.folder).path.write_bytes(b"not a database" * 99)
    app = replay("Saved")
    assert "is damaged" in app.error[0].value
    assert "Storyboard" in {button.label for button in app.button}
