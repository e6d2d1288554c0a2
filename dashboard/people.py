"""The players that a page can name."""

from collections.abc import Mapping

import streamlit as st

from dashboard import shell
from qball.api.workspace import Workspace
from qball.game import Player


def everyone() -> Mapping[int, Player]:
    """The league's players, and any others in the library's games."""
    return _everyone(str(shell.library().folder))


# A season's rosters take too long to read on every run.
@st.cache_resource(ttl=30, max_entries=2, show_spinner=False)
def _everyone(folder: str) -> dict[int, Player]:
    return Workspace(shell.library()).players()
