"""A drawn play in a playlist, where it takes the replay's place."""

from collections.abc import Callable

import streamlit as st

from dashboard import shell
from dashboard.components.mounting import mount
from dashboard.draw import answers, payloads
from qball.drawing import Drawing
from qball.errors import QBallError


def show(drawing: Drawing, item_id: int, on_end: Callable[[int], None]) -> None:
    """`on_end` is given the `item_id` of a run that has played to its end."""
    try:
        with st.spinner("Running the play…"):
            answer = answers.answer_json(drawing, compare=False)
    except QBallError as error:
        st.warning(shell.plain(f"“{drawing.title}” cannot be played. {error}"))
    else:
        mount(
            "draw/watch",
            "playlist_drawing",
            payloads.cast(drawing) | {"answer": answer, "item_id": item_id},
            on_end,
            extends=("draw/page",),
        )
