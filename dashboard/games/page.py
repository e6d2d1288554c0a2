"""Games: the library with each game's quality report, the public games, and uploads."""

from pathlib import Path

import streamlit as st

from dashboard import shell
from dashboard.games import changes, own, public, upload

games = shell.library().games()
st.html(Path(own.__file__).with_name("style.css"))
with st.container():
    if shell.can_change_library():
        changes.show_outcomes()
    else:
        st.caption(shell.plain(shell.why_read_only()))
own_tab, public_tab, *upload_tabs = st.tabs(
    ["Your library", "Public games", *["Upload"] * shell.can_change_library()]
)
with own_tab:
    own.show(games)
with public_tab:
    public.show(games)
for tab in upload_tabs:
    with tab:
        upload.show()
