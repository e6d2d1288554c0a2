"""What the tabs share: the outcomes of finished jobs on top, and widgets that start afresh after a change."""

from typing import Literal

import streamlit as st

from dashboard import shell
from dashboard.games import imports
from dashboard.jobs import runner
from dashboard.jobs.runner import Job

NEWEST = "games_newest"  # in the session state: the game that was just added or changed
_SHOWN = "games_shown"  # the finished jobs whose outcomes are on the page
_TABLE_PIXELS, _TABLE_ROWS = 500, 14  # what fits a laptop

state = st.session_state


def show_outcomes() -> None:
    """Show the outcomes of jobs, until they are dismissed or the viewer starts another change."""
    finished = [job for job in runner.jobs() if job.finished and job.kind != "scoring"]
    unseen = [job for job in finished if job not in state.get(_SHOWN, ())]
    state[_SHOWN] = finished
    if arrived := [game_id for job in unseen for game_id in job.game_ids]:
        state[NEWEST] = arrived[0]
    if finished:
        with st.container(horizontal=True):
            with st.container():
                imports.show([outcome for job in finished for outcome in job.outcomes])
            st.button("Dismiss", on_click=_dismiss_shown)


def reset_after_change() -> None:
    """After a change has begun: clear the outcomes that the viewer has seen, his uploads and his ticks."""
    _dismiss_shown()
    state["games_changes"] = state.get("games_changes", 0) + 1


def _dismiss_shown() -> None:
    shell.require_change_rights()
    shown: list[Job] = state.get(_SHOWN, [])
    for job in shown:
        runner.dismiss(job)


def fresh_key(key: str) -> str:
    """A widget key that changes with each change that the viewer makes."""
    return f"games_{key}_{state.get('games_changes', 0)}"


def table_height(rows: int) -> int | Literal["content"]:
    return _TABLE_PIXELS if rows > _TABLE_ROWS else "content"
