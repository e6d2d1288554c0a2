"""The jobs, in the header of every page."""

import time
from pathlib import Path

import streamlit as st

from dashboard.components.mounting import mount
from dashboard.moments import open_replay
from qball.analysis.replay.moments import Moment


def show() -> None:
    """Before the page reads the library: a job that ends after this makes the tray run the page again."""
    st.html(Path(__file__).with_name("style.css"))
    with st.container(key="jobs_tray"):
        reports = mount("tray/tray", "jobs", {"run_at": time.time()}, base_style=False)
    for report in reports:
        if "watch" in report:
            open_replay(Moment(str(report["watch"])))
