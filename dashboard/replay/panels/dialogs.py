"""A dialog that stays open, on what it was opened for, while the court plays on behind it.

Every run of the page draws it anew, so anything to type in belongs in `forms`.
"""

from collections.abc import Callable

import streamlit as st

_OPEN = "panel_dialog"


def ask(dialog: Callable[..., None], *arguments: object) -> None:
    st.session_state[_OPEN] = (dialog, arguments)


def close() -> None:
    st.session_state.pop(_OPEN, None)


def show() -> None:
    if _OPEN in st.session_state:
        dialog, arguments = st.session_state[_OPEN]
        dialog(*arguments)
