"""Draw: draw a play, and see what a defense that reacts gives up to it."""

import streamlit as st

from dashboard import shell
from dashboard.components.mounting import mount
from dashboard.draw import answers, payloads, saving
from dashboard.draw.state import Board, current_board
from dashboard.moments import open_replay
from qball.drawing import SavedDrawing
from qball.errors import LibraryError, QBallError

RUNNING = {"play": "Running it against the defense…", "compare": "Running it against drop, switch and trap…"}


def saved_drawings(board: Board) -> list[SavedDrawing]:
    try:
        return shell.saved_work().drawings()
    except LibraryError as error:  # the rest of the page needs no library
        board.problem = board.problem or str(error)
        return []


def watch(board: Board, index: int) -> None:
    """Play one of the real plays in Replay, and the others after it."""
    board.wants = None
    if moments := answers.similar(board.drawing).moments[index:]:
        open_replay(moments[0], moments[1:])


board = current_board()
saving.show(board)
if board.wants and board.wants.do == "watch":
    watch(board, board.wants.index)

view, drawing = board.page.state.view, board.drawing
answered, results = st.session_state.get("draw_results", (None, {}))
is_answered = answered == (drawing, view)
data = payloads.board(drawing, saved_drawings(board), view) | {
    "sheet": board.sheet,
    "is_blank": not board.page.state.drawing and not board.page.problems,
    "view": view,
    "running": RUNNING.get(view),
    "problem": board.problem,
    "why_not_save": "" if shell.can_change_library() else shell.why_read_only(),
    "answer": results.get("answer") if is_answered else None,
    "real_plays": answers.similar(drawing).json if is_answered and view == "play" and results else None,
}
mount("draw/page", "draw_board", data, board.receive)

# The board is on screen by now, and works while the model loads or runs.
if view != "draw" and not is_answered:
    try:
        st.session_state["draw_results"] = (
            (drawing, view),
            {"answer": answers.answer_json(drawing, view == "compare")},
        )
    except QBallError as error:
        board.problem = str(error)
        board.page.set(view="draw")
    st.rerun()
