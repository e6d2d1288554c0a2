"""A saved run, where a playlist has reached it."""

import streamlit as st

from dashboard import address
from dashboard.court.reactions import shown_scene
from dashboard.film.markup import Queued
from dashboard.people import everyone
from qball.analysis.cases import to_query
from qball.edited_scene import EditedScene


def watch_saved(saved: EditedScene, queued: Queued) -> None:
    """The viewer may ask for other runs meanwhile. The list then waits, and they have no markup."""
    from dashboard.runs.viewer import show_runs  # Replay's first paint does not wait for the engine

    asked, frames = (
        st.session_state.setdefault("saved_runs", {}),
        st.session_state.setdefault("run_frames", []),
    )
    if frames:
        address.go("what-if", to_query(frames.pop()))
    choice = asked.get(queued.cue, saved.played)
    show_runs(
        shown_scene(saved),
        choice,
        key="playlist_runs",
        on_choice=lambda chosen: asked.update({queued.cue: chosen}),
        on_frame=frames.append,
        players=everyone(),
        title=saved.title,
        queued=queued if choice == saved.played else None,
    )
