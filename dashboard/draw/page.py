"""Draw: draw a play, and see what a defense that reacts gives up to it."""

import streamlit as st

from dashboard import shell
from dashboard.components.mounting import mount
from dashboard.draw import answers, payloads, saving
from dashboard.draw.state import Board, current_board
from dashboard.moments import open_replay
from qball.drawing import SavedDrawing
from qball.errors import LibraryError, QBallError


def saved_drawings(board: Board) -> list[SavedDrawing]:
    try:
        return shell.saved_work().drawings()
    except LibraryError as error:  # the rest of the page needs no library
        board.problem = board.problem or str(error)
        return []


def watch(board: Board, kept: answers.Kept, index: int) -> None:
    """Play one of the real plays in Replay, and the others after it."""
    board.wants = None
    if moments := kept.moments[index:]:
        open_replay(moments[0], moments[1:])


def work_behind(board: Board, kept: answers.Kept) -> None:
    """The last thing that the page does: whatever is slow, while the board is on screen and can be used."""
    view, drawing = board.page.state.view, board.drawing
    if view == "draw":
        if any(drawing.steps):
            shell.model()  # so that Play need not wait for it
        return
    if not kept.answer:
        kept.answer = answers.answer_json(drawing, view == "compare")
    elif not kept.real_plays:
        answers.find_real_plays(drawing, kept)
    else:
        return
    st.rerun()


board = current_board()
saving.show(board)
view = board.page.state.view
kept = answers.kept(board.drawing, view)
if board.wants and board.wants.do == "watch":
    watch(board, kept, board.wants.index)
if kept.real_plays:
    answers.find_real_plays(board.drawing, kept)  # more of the library may have been scored
data = payloads.board(board.drawing, saved_drawings(board), view) | {
    "sheet": board.sheet,
    "is_blank": not board.page.state.drawing and not board.page.problems,
    "view": view,
    "problem": board.problem,
    "why_not_save": "" if shell.can_change_library() else shell.why_read_only(),
    "answer": kept.answer,
    "real_plays": kept.real_plays,
}
mount("draw/page", "draw_board", data, board.receive)
if kept.is_partial:
    st.container(key="awaits_scores")  # the tray runs the page again when the scoring ends
try:
    work_behind(board, kept)
except QBallError as error:
    if view != "draw":
        board.problem = str(error)
        board.page.set(view="draw")
        st.rerun()
