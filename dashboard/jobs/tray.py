"""The jobs, in the header of every page."""

import time
from pathlib import Path

import streamlit as st

from dashboard.components.mounting import LOADER, WEB
from dashboard.moments import Moment, open_replay

_SCRIPT, _STYLE = LOADER.replace("MODULE", "tray/tray"), (WEB / "tray" / "tray.css").read_text("utf-8")


def show() -> None:
    """Before the page reads the library: a job that ends after this makes the tray run the page again."""
    tray = st.components.v2.component("qball_jobs", js=_SCRIPT, css=_STYLE)
    st.html(Path(__file__).with_name("style.css"))
    with st.container(key="jobs_tray"):
        asked = tray(
            key="jobs",
            data={"run_at": time.time()},
            on_refresh_change=lambda: None,
            on_watch_change=lambda: None,
        )
    if game_id := asked.get("watch"):
        open_replay(Moment(str(game_id), playing=True))
