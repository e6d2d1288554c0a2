"""The four rankings of Yanai et al. (2022). Each is a row of controls, what it rests on, and a table."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from dashboard import address, shell
from dashboard.components import tables
from dashboard.moments import open_found
from dashboard.rankings import correlation, parts
from qball.analysis.find import Filter
from qball.analysis.rankings.impact import FOUR
from qball.analysis.rankings.ordering import has_order
from qball.analysis.rankings.paper import MINIMUM_SUBSTITUTION, Rankings
from qball.analysis.rankings.presentation import Ranking, Shown, by_possessions, style_of, with_ranks
from qball.analysis.season.full_possessions import LINEUP

_SCORE = "A Q-Ball score is expected points, but sooner is better and a turnover costs half a point."
_AS_COUNTED = "Before small samples are pulled towards the average. This is the paper's figure."
_CLICK = "Here an offensive rebound starts a new possession. Click a row for its plays."


def lineups(shown: Shown, rankings: Rankings) -> None:
    reading = f"The average over all that the five did with the ball. {_SCORE}"
    rows = parts.controls(Ranking(shown, "lineups", "q_ball"), f"{reading} {_CLICK}")
    columns = [
        tables.text("Lineup", shown.surnames(rows[LINEUP])),
        *_estimate(rows, _league_mean(rankings)),
        tables.numbers("Possessions", rows["possessions"]),
        tables.numbers("Points a shot", rows["points_per_shot"], ".2f", "From the field, for each attempt."),
    ]
    _table("Lineups", rows, columns, ["team_id", *LINEUP])


def players(shown: Shown, rankings: Rankings) -> None:
    reading = (
        "Impact: four teammates' Q-Ball score with him, less theirs with someone else, over all his lineups. "
        f"{_SCORE}"
    )
    rows = parts.controls(Ranking(shown, "players", "impact"), f"{reading} {_CLICK}")
    columns = [
        tables.text("Player", rows["player"]),
        *_estimate(rows, 0.0),
        *_both_sides(rows),
        tables.numbers(
            "Lineups compared",
            rows["fours"],
            hint="Sets of four teammates who played both with and without him.",
        ),
    ]
    _table("Players", rows, columns, ["player_id"])


def substitutions(shown: Shown, rankings: Rankings) -> None:
    every = Ranking(shown, "substitutions", "impact").rows()
    every = every[every.groupby(["team_id", *FOUR])["player_id"].transform("size") > 1]
    if every.empty:
        advice = shell.if_may_change(" Add more games.")
        st.info(f"No four teammates have played with two different fifth men yet.{advice}")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        team_id = parts.pick_team(every, "bench", every["team_id"].iat[0])
        own = every[every["team_id"] == team_id]
        fours = (
            own.assign(both=own[["possessions", "possessions_without"]].min(axis=1))
            .groupby(FOUR)["both"]
            .sum()
        )
        fours = fours.sort_values(ascending=False, kind="stable").index.to_frame()
        names = dict(zip(fours.index, shown.surnames(fours), strict=True))
        page = address.current()
        four = page.state.four if page.state.four in names else next(iter(names))
        st.selectbox("These four", width=480, **page.widget("four", names, value=four))
        st.space("stretch")
        parts.download(lambda: _beside(rankings.table("substitutions"), four), "substitutions", team_id)
    reading = f"Which fifth man adds most? The four's score with him, less theirs with anyone else. {_SCORE}"
    parts.captions(shown, f"{reading} {_CLICK}")
    rows = with_ranks(_beside(own, four))
    if not has_order(rows):
        st.info(parts.NO_ORDER)
        rows = by_possessions(rows)
    overall = rows["player_id"].map(rankings.players.set_index("player_id")["impact"])
    columns = [
        tables.text("Fifth man", rows["player"]),
        *_estimate(rows, 0.0),
        *_both_sides(rows),
        tables.numbers(
            "Overall impact", overall, style_of("impact"), "His impact beside any four teammates."
        ),
    ]
    _table("Fifth men", rows, columns, ["team_id", *FOUR, "player_id"])
    st.caption(
        f"A fifth man can be ranked once the four have {MINIMUM_SUBSTITUTION} possessions with him and as "
        "many without."
    )


def _beside(substitutions: pd.DataFrame, four: tuple[int, ...]) -> pd.DataFrame:
    return substitutions[(substitutions[FOUR].to_numpy() == four).all(axis=1)]


def teams(shown: Shown, rankings: Rankings) -> None:
    reading = f"The average over all that the team did with the ball. {_SCORE}"
    ranking = Ranking(shown, "teams", "q_ball")
    rows = parts.controls(ranking, f"{reading} {_CLICK}")
    columns = [
        tables.text("", ranking.names(rows)),
        *_estimate(rows, _league_mean(rankings)),
        tables.numbers("Games", rows["games"]),
        tables.numbers("Possessions", rows["possessions"]),
        tables.numbers("Points a possession", rows["points_per_possession"], ".2f"),
        tables.numbers("Points a game", rows["points_per_game"], ".1f", "From the final scores."),
    ]
    if rankings.comparisons:
        st.markdown(correlation.verdict(rankings.comparisons))
    _table("Teams", rows, columns, ["team_id"], "300px" if rankings.comparisons else parts.HEIGHT)
    correlation.show(rankings.comparisons, shown.source)


def _estimate(rows: pd.DataFrame, reference: float) -> list[tables.Column]:
    measure, title, line = (
        ("q_ball", "Q-Ball score", "the league") if "q_ball" in rows else ("impact", "Impact", "zero")
    )
    style = style_of(measure)
    as_counted = tables.numbers("As counted", rows[f"raw_{measure}"], style, _AS_COUNTED)
    return [
        tables.estimates(title, rows["value"], rows["high"], style, parts.SHRUNK, bold=True),
        parts.interval(rows, f"Against {line}", reference),
        replace(as_counted, spare=True),
    ]


def _both_sides(rows: pd.DataFrame) -> list[tables.Column]:
    return [
        tables.numbers("Possessions with", rows["possessions"]),
        tables.numbers("Without", rows["possessions_without"]),
    ]


def _table(
    name: str, rows: pd.DataFrame, columns: list[tables.Column], keys: list[str], height: str = parts.HEIGHT
) -> None:
    """A click finds the plays of the row's `keys`: its team, and the players on the floor."""
    if picked := parts.table(name, rows, columns, height):
        ids = {key: picked[0][key] for key in keys}
        open_found(filter=Filter(team_id=ids.pop("team_id", None), on_court=tuple(map(int, ids.values()))))


def _league_mean(rankings: Rankings) -> float:
    teams = rankings.teams
    return float(np.average(teams["raw_q_ball"], weights=teams["possessions"])) if len(teams) else 0.0
