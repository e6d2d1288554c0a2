"""The four rankings. Each is a row of controls, what it rests on, and a table."""

from __future__ import annotations

import numpy as np
import streamlit as st

from dashboard import tables
from dashboard.rankings import correlation, parts
from dashboard.rankings.parts import Shown
from qball.analysis.find import Filter
from qball.analysis.game_scores import LINEUP
from qball.analysis.impact import FOUR
from qball.analysis.rankings import MINIMUM_SUBSTITUTION
from qball.readers import league


def lineups(shown: Shown) -> None:
    reading = "Mean Q-Ball of every action that the five took: it rises with good shots, found early."
    rows = parts.controls(
        shown, "lineups", reading, "Best lineups", lambda rows: shown.surnames(rows[LINEUP])
    )
    columns = [
        tables.text("Lineup", shown.surnames(rows[LINEUP])),
        *parts.estimate(rows, "q_ball", _league_mean(shown)),
        tables.numbers("Possessions", rows["possessions"]),
        tables.numbers("Points a shot", rows["points_per_shot"], ".2f", "From the field, for each attempt."),
    ]
    parts.table(
        "Lineups", rows, columns, lambda row: Filter(team_id=row["team_id"], on_court=_ids(row, LINEUP))
    )


def players(shown: Shown) -> None:
    reading = (
        "Impact: four teammates' mean Q-Ball with him, less theirs with someone else, over all such fours."
    )
    rows = parts.controls(
        shown, "players", reading, "Highest Q-Ball impact", lambda rows: rows["player"].tolist()
    )
    columns = [
        tables.text("Player", rows["player"]),
        *parts.estimate(rows, "impact", 0.0),
        *parts.both_sides(rows),
        tables.numbers(
            "Fours", rows["fours"], hint="Sets of four teammates who played both with and without him."
        ),
    ]
    parts.table("Players", rows, columns, lambda row: Filter(on_court=_ids(row, ["player_id"])))


def substitutions(shown: Shown) -> None:
    rankings = shown.rankings
    every = parts.ranked(rankings, "substitutions", None)
    every = every[every.groupby(["team_id", *FOUR])["player_id"].transform("size") > 1]
    if every.empty:
        st.info("No four teammates have played with two different fifth men yet. Add more games.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        team_id = parts.pick_team(every, every["team_id"].iat[0])
        own = every[every["team_id"] == team_id]
        fours = (
            own.assign(both=own[["possessions", "possessions_without"]].min(axis=1))
            .groupby(FOUR)["both"]
            .sum()
        )
        fours = fours.sort_values(ascending=False, kind="stable").index.to_frame()
        names = dict(zip(fours.index, shown.surnames(fours), strict=True))
        four = st.selectbox(
            "These four",
            names,
            format_func=names.__getitem__,
            key="rankings_four",
            persist_state="session",
            width=480,
        )
        st.space("stretch")
        parts.download(rankings, "substitutions", None)
    parts.captions(
        shown, "Which fifth man adds most? The four's mean Q-Ball with him, less theirs with anyone else."
    )
    rows = own[(own[FOUR].to_numpy() == four).all(axis=1)]
    overall = rows["player_id"].map(rankings.players.set_index("player_id")["impact"])
    columns = [
        tables.text("Fifth man", rows["player"]),
        *parts.estimate(rows, "impact", 0.0),
        *parts.both_sides(rows),
        tables.numbers("Overall impact", overall, "+z.3f", "His impact beside any four teammates."),
    ]
    rows = rows.assign(rank=rows["rank"].astype(float).rank())
    parts.table(
        "Fifth men",
        rows,
        columns,
        lambda row: Filter(team_id=row["team_id"], on_court=_ids(row, [*FOUR, "player_id"])),
    )
    st.caption(
        f"A fifth man is ranked once the four have {MINIMUM_SUBSTITUTION} possessions with him and as many "
        "without. Where intervals overlap, the data cannot tell them apart."
    )


def teams(shown: Shown) -> None:
    reading = "Mean Q-Ball of every action that the team took: it rises with good shots, found early."
    rows = parts.controls(
        shown, "teams", reading, "Best offenses", lambda rows: [league.team(t).name for t in rows["team_id"]]
    )
    columns = [
        tables.text("", [league.team(team_id).name for team_id in rows["team_id"]]),
        *parts.estimate(rows, "q_ball", _league_mean(shown)),
        tables.numbers("Games", rows["games"]),
        tables.numbers("Possessions", rows["possessions"]),
        tables.numbers("Points a possession", rows["points_per_possession"], ".2f"),
        tables.numbers("Points a game", rows["points_per_game"], ".1f", "From the final scores."),
    ]
    comparisons = shown.rankings.comparisons
    if comparisons:
        st.markdown(correlation.verdict(comparisons))
    parts.table(
        "Teams",
        rows,
        columns,
        lambda row: Filter(team_id=row["team_id"]),
        "300px" if comparisons else parts.HEIGHT,
    )
    correlation.show(comparisons, shown.source)


def _league_mean(shown: Shown) -> float:
    teams = shown.rankings.teams
    return float(np.average(teams["raw_q_ball"], weights=teams["possessions"])) if len(teams) else 0.0


def _ids(row: dict, columns: list[str]) -> tuple[int, ...]:
    return tuple(row[column] for column in columns)
