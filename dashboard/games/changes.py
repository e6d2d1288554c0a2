"""What the tabs share: a change to the library runs the page again, with its outcome on top."""

from typing import Literal

import streamlit as st

from dashboard import getting
from qball.library.outcomes import Outcome

NEWEST = "games_newest"  # in the session state: the game that was just added or changed
_TABLE_PIXELS, _TABLE_ROWS = 500, 14  # what fits a laptop

state = st.session_state


def finish(outcomes: list[Outcome]) -> None:
    """Show the page again with the changed library, and with its uploaders empty."""
    state["games_outcomes"] = outcomes
    state["games_changes"] = state.get("games_changes", 0) + 1
    if changed := [outcome.game_id for outcome in outcomes if outcome.game_id and not outcome.refused]:
        state[NEWEST] = changed[0]
    st.rerun()


def show_outcomes() -> None:
    getting.show(state.pop("games_outcomes", []))


def fresh(key: str) -> str:
    """A widget key that changes with the library."""
    return f"games_{key}_{state.get('games_changes', 0)}"


def table_height(rows: int) -> int | Literal["content"]:
    return _TABLE_PIXELS if rows > _TABLE_ROWS else "content"
