"""Upload: a user's own files, and which kinds are read."""

import streamlit as st

from dashboard.games.changes import fresh_key, reset_after_change
from dashboard.jobs import changes


def show() -> None:
    uploads = st.file_uploader("Drop one file or many", accept_multiple_files=True, key=fresh_key("uploads"))
    if uploads:
        changes.import_uploads(uploads)
        reset_after_change()
        st.rerun()
    st.markdown(
        """
| You have | It can be |
|---|---|
| **Tracking** | A raw SportVU game or single event (JSON), or the flat CSV, with positions in feet |
| **Play-by-play** | PlayByPlayV2 or V3, as CSV or JSON. It finds its game by id, now or later |
| **Players** | A CSV with `PLAYER_ID`, `PLAYER_NAME`, `PLAYER_HEIGHT`, `PLAYER_WEIGHT` and `POSITION` |
"""
    )
    st.caption(
        "Any of them can be packed as .7z, .zip, .gz or .xz. Importing twice changes nothing, and a game is "
        "never replaced by a poorer copy. For a whole folder, `qball import FOLDER` is quicker."
    )
