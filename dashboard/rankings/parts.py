"""What the rankings have in common: controls, captions, columns and downloads."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import pandas as pd
import streamlit as st

from dashboard import shell, slides, tables
from dashboard.panels.find import open_find
from qball.analysis.find import Filter
from qball.analysis.rankings import LINEUP, MINIMUM_POSSESSIONS, Rankings
from qball.analysis.wording import counted, short_names
from qball.library.tables import csv_bytes
from qball.readers import league

LONGEST = 500  # rows on screen; the download has them all
HEIGHT = "max(320px, 100dvh - 272px)"
SHRUNK = "Pulled towards the league's mean, the more so the fewer possessions it rests on."


@dataclass(frozen=True)
class Shown:
    rankings: Rankings
    trained: bool  # the bundle's tables, rather than the library's

    @property
    def source(self) -> str:
        source = self.rankings.source
        games = counted(source.games, "game")
        text = f"The {games} that the model was trained on" if self.trained else f"{games} from your library"
        if source.first_quarters:
            every = source.first_quarters == source.games
            text += (
                ", first quarters only"
                if every
                else f", {source.first_quarters:,} of them first quarters only"
            )
        dates = " to ".join(dict.fromkeys(filter(None, (source.first_date, source.last_date))))
        return " · ".join(filter(None, (text, f"{source.possessions:,} possessions", dates)))

    def surnames(self, ids: pd.DataFrame) -> list[str]:
        """Each row of teammates, told apart from everyone who has played for a team of theirs."""
        rows = ids.to_numpy().tolist()
        short: dict[int, str] = {}
        for _, lineups in self.rankings.lineups.groupby("team_id"):
            roster = {
                id_: self.rankings.name(id_) for id_ in set(lineups[LINEUP].to_numpy().ravel().tolist())
            }
            for id_, name in short_names(roster).items():
                short[id_] = max(name, short.get(id_, ""), key=len)
        return [", ".join(short.get(id_) or self.rankings.name(id_) for id_ in row) for row in rows]


def controls(
    shown: Shown, name: str, reading: str, title: str, names: Callable[[pd.DataFrame], list[str]]
) -> pd.DataFrame:
    """Returns the ranked rows that the viewer asked for; with none, those held back, the largest first."""
    rankings = shown.rankings
    with st.container(horizontal=True, vertical_alignment="bottom"):
        team_id = None if name == "teams" else pick_team(rankings.teams, None)
        minimum = st.number_input(
            "Fewest possessions",
            1,
            100_000,
            MINIMUM_POSSESSIONS,
            step=10,
            key="minimum",
            bind="query-params",
            persist_state="session",
            width=150,
        )
        every = ranked(rankings, name, minimum)
        every = every if team_id is None else every[every["team_id"] == team_id]
        rows = every[every["rank"].notna()]
        st.caption(f"{len(rows):,} ranked, {len(every) - len(rows):,} held back", width="stretch")
        if st.button("As a slide", icon=":material/slideshow:", disabled=rows.empty):
            _slide(title, names(rows.head(LONGEST)), rows, shown.source)
        download(rankings, name, minimum)
    captions(shown, reading)
    if rows.empty:
        st.info(
            f"None has {minimum} possessions yet, so these are not ranked. Lower the minimum, or add games."
        )
        rows = every.sort_values("possessions", ascending=False, kind="stable")
    return rows.head(LONGEST)


@lru_cache(maxsize=8)
def ranked(rankings: Rankings, name: str, minimum: int | None) -> pd.DataFrame:
    return rankings.table(name, minimum)


@st.dialog("Top ten", width="large")
def _slide(title: str, names: list[str], rows: pd.DataFrame, source: str) -> None:
    from qball.figures.rankings import top_ten

    measure = "q_ball" if "q_ball" in rows else "impact"
    slides.show(slides.pack([top_ten(title, names, rows, measure, source)]), "rankings_slide")


def pick_team(rows: pd.DataFrame, default: int | None) -> int | None:
    teams = sorted(set(rows["team_id"].tolist()), key=lambda team_id: league.team(team_id).name)
    return st.selectbox(
        "Team",
        teams,
        None if default is None else teams.index(default),
        lambda team_id: league.team(team_id).name,
        key="team" if default is None else "bench",
        placeholder="Every team",
        bind="query-params",
        persist_state="session",
        width=220,
    )


def download(rankings: Rankings, name: str, minimum: int | None) -> None:
    st.download_button(
        "Download CSV",
        lambda: csv_bytes(rankings.table(name, minimum)),
        f"q-ball-{name}.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
    )


def captions(shown: Shown, reading: str) -> None:
    st.caption(f"{reading} Click a row for its plays in your library.  \n**{shell.plain(shown.source)}**")


def estimate(rows: pd.DataFrame, measure: str, reference: float) -> list[tables.Column]:
    title, style, line = (
        ("Q-Ball", ".3f", "the league") if measure == "q_ball" else ("Impact", "+z.3f", "zero")
    )
    return [
        tables.numbers(title, rows[measure], style, SHRUNK, bold=True),
        replace(
            tables.intervals(f"Against {line}", reference, rows[[measure, "low", "high"]].to_numpy(float)),
            spare=True,
        ),
        tables.ranges("95% interval", rows["low"], rows["high"], style),
        replace(
            tables.numbers("Unshrunk", rows[f"raw_{measure}"], style, "As the paper has it."), spare=True
        ),
    ]


def both_sides(rows: pd.DataFrame) -> list[tables.Column]:
    return [
        tables.numbers("Possessions with", rows["possessions"]),
        tables.numbers("Without", rows["possessions_without"]),
    ]


def table(
    name: str,
    rows: pd.DataFrame,
    columns: list[tables.Column],
    plays: Callable[[dict], Filter],
    height: str = HEIGHT,
) -> None:
    if rows.empty:
        return
    front = [tables.numbers("", rows["rank"].astype(float)), tables.teams(rows["team_id"])]
    if (picked := tables.show(name, front + columns, f"rankings_{name}", height)) is not None:
        open_find(plays(rows.iloc[[picked]].to_dict("records")[0]))
