"""What the page says of the games that no ranking can count."""

from __future__ import annotations

import streamlit as st

from dashboard import shell
from dashboard.jobs import scoring
from qball.analysis.rankings.source import damaged_games
from qball.analysis.wording import counted

_REASONS_SHOWN = 3


def say_what_is_left_out() -> None:
    """The library's games that no ranking can count."""
    if reasons := list(damaged_games(scoring.season()).values()):
        more = len(reasons) - _REASONS_SHOWN
        told = " ".join(reasons[:_REASONS_SHOWN]) + (f" And {more:,} more: see Games." if more > 0 else "")
        st.warning(shell.plain(f"{counted(len(reasons), 'game')} left out. {told}"))
    if unlogged := sum(not info.has_play_by_play for info in shell.library().games()):
        st.caption(f"{counted(unlogged, 'game')} left out for lack of play-by-play.")
