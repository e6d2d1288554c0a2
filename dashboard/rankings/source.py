"""The tables on the page, and the truth about the data that they rest on."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import pandas as pd
import streamlit as st

from dashboard import shell
from dashboard.jobs import scoring
from qball.analysis.rankings.paper import Rankings
from qball.analysis.rankings.ratings import Ratings
from qball.analysis.rankings.source import damaged_games
from qball.analysis.season.full_possessions import LINEUP
from qball.analysis.wording import counted, short_names

_REASONS_SHOWN = 3


@dataclass(frozen=True)
class Shown:
    tables: Ratings | Rankings
    carried: bool  # the bundle's tables, rather than the library's

    @property
    def source(self) -> str:
        source = self.tables.source
        games = counted(source.games, "game")
        if not self.carried:
            games += " from your library"
        elif isinstance(self.tables, Ratings):
            games = f"The {games} that the model was trained and tested on"
        else:
            games = f"The {games} that the model was trained on"
        which = (
            "" if source.first_quarters == source.games else f"in {counted(source.first_quarters, 'game')}, "
        )
        quarters = f"{which}first quarters only" if source.first_quarters else ""
        if source.tracked is None:
            amount = f"{source.possessions:,} tracked possessions"
        else:
            amount = f"{source.possessions:,} possessions of play-by-play, {source.tracked:,} of them tracked"
        dates = " to ".join(dict.fromkeys(filter(None, (source.first_date, source.last_date))))
        return " · ".join(filter(None, (games, f"{amount} ({quarters})" if quarters else amount, dates)))

    def surnames(self, ids: pd.DataFrame) -> list[str]:
        """Each row of teammates, told apart from everyone who has played for a team of theirs."""
        short, rows = _short_names(self.tables), ids.to_numpy().tolist()
        return [", ".join(short.get(id_) or self.tables.name(id_) for id_ in row) for row in rows]


def say_what_is_left_out() -> None:
    """The library's games that no ranking can count."""
    if reasons := list(damaged_games(scoring.season()).values()):
        more = len(reasons) - _REASONS_SHOWN
        told = " ".join(reasons[:_REASONS_SHOWN]) + (f" And {more:,} more: see Games." if more > 0 else "")
        st.warning(shell.plain(f"{counted(len(reasons), 'game')} left out. {told}"))
    if unlogged := sum(not info.has_play_by_play for info in shell.library().games()):
        st.caption(f"{counted(unlogged, 'game')} left out for lack of play-by-play.")


@lru_cache(maxsize=4)
def _short_names(tables: Ratings | Rankings) -> dict[int, str]:
    short: dict[int, str] = {}
    for _, lineups in tables.lineups.groupby("team_id"):
        roster = {id_: tables.name(id_) for id_ in set(lineups[LINEUP].to_numpy().ravel().tolist())}
        for id_, name in short_names(roster).items():
            short[id_] = max(name, short.get(id_, ""), key=len)
    return short
