"""The page without a browser: what it does when something is damaged, not allowed, or undone."""

import msgspec
import pytest
from msgspec.structs import replace
from streamlit.testing.v1 import AppTest

from dashboard import shell
from dashboard.components.forms import Submission
from dashboard.draw import payloads, saving
from qball.analysis.drawing import files
from qball.analysis.edits import with_clocks
from qball.drawing import SavedDrawing
from qball.errors import LibraryError
from qball.library.database import FILE_NAME
from qball.library.saved import SavedWork
from qball.paths import APP_ROOT, library_folder
from tests.draw.plays import HAMMER, PICK_AND_ROLL


@pytest.fixture
def visit(monkeypatch):
    monkeypatch.setattr(shell, "can_change_library", lambda: True)

    def run(**query):
        page = AppTest.from_file(str(APP_ROOT / "dashboard" / "main.py"), default_timeout=120).run()
        page.switch_page("draw/page.py").query_params.update(query)
        assert not page.run().exception and not page.error
        return page

    return run


def test_a_damaged_link_and_damaged_saved_work_leave_a_board_to_draw_on(visit):
    library_folder().mkdir()
    (library_folder() / FILE_NAME).write_bytes(b"not a database" * 99)
    page = visit(drawing="1.AAAA")
    assert "incomplete or damaged" in page.warning[0].value
    assert "is damaged" in page.session_state["draw"].problem


def test_a_link_to_a_play_that_outlasts_its_clock_opens_on_the_board_with_the_reason(visit):
    late = replace(HAMMER, scene=with_clocks(HAMMER.scene, shot_clock=2.0))
    board = visit(**files.to_query(SavedDrawing(late)), view="play").session_state["draw"]
    assert (board.drawing, board.page.state.view) == (late, "draw")
    assert "shot clock has 2" in board.problem


def test_only_edits_of_a_saved_play_can_be_saved_over_it_and_only_with_the_right(visit, monkeypatch):
    work = SavedWork(library_folder())
    saved = work.save_drawing(SavedDrawing(HAMMER))
    board = visit(**files.to_query(saved)).session_state["draw"]
    for bad in (
        {"do": "strokes", "steps": [[{"kind": "fly"}]]},
        {"do": "place", "x": 500},
        {"do": "ball", "slot": 7},
    ):
        board.receive(bad)
        assert board.problem and board.opened == saved

    def undo_to(drawing, sheet):
        board.receive({"do": "restore", "drawing": msgspec.to_builtins(drawing), "sheet": sheet})
        return board.opened

    assert undo_to(replace(HAMMER, shot=False), board.sheet).saved_id == saved.saved_id
    assert undo_to(PICK_AND_ROLL, "another play") == SavedDrawing(PICK_AND_ROLL)

    monkeypatch.setattr(shell, "can_change_library", lambda: False)
    values = {"name": "Mine", "note": "", "playlist": "Sets"}
    for action in ("save", "delete"):
        with pytest.raises(LibraryError, match="change the library"):
            saving._store(Submission(action, msgspec.to_builtins(saved), values), board, saving._Done())
    assert work.drawings() == [saved]


def test_a_play_file_with_one_player_on_the_floor_twice_is_refused_and_a_link_says_so(visit):
    first, _, *others = HAMMER.scene.offense
    twin = replace(HAMMER.scene.offense[1], player_id=first.player_id)
    twins = replace(HAMMER, scene=replace(HAMMER.scene, offense=[first, twin, *others]))
    board = visit(**files.to_query(SavedDrawing(PICK_AND_ROLL))).session_state["draw"]
    sent = payloads.board(twins, [], "draw")
    board.receive({"do": "open", "name": "twins.json", "content": sent["file"].encode()})
    assert "on the floor twice" in board.problem
    assert board.drawing == PICK_AND_ROLL
    assert "on the floor twice" in sent["notes"][0]
