"""Games: the library with each game's quality report, the public games, and uploads."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import streamlit as st

from dashboard import address, shell
from dashboard.games import changes, own, public, upload


@dataclass(frozen=True)
class GamesState:
    tab: str = "Your library"
    game: str = ""  # whose report is shown; empty, the first
    team: str | None = None  # this and the dates filter the public games
    start: date | None = None
    end: date | None = None


page = address.page(GamesState)
games = shell.library().games()
st.html(Path(own.__file__).with_name("style.css"))
with st.container():
    if shell.can_change_library():
        changes.show_outcomes()
    else:
        st.caption(shell.plain(shell.why_read_only()))
tabs = page.widget("tab", ["Your library", "Public games", *["Upload"] * shell.can_change_library()])
own_tab, public_tab, *upload_tabs = st.tabs(tabs["options"], key=tabs["key"], on_change=tabs["on_change"])
with own_tab:
    own.show(games)
with public_tab:
    public.show(games)
for tab in upload_tabs:
    with tab:
        upload.show()
