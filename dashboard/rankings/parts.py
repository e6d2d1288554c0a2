"""What the rankings have in common: controls, captions, ranks, slides and downloads.

Their rows have `value`, its interval `low` to `high`, the `size` of its sample, and `possible_ranks`.
"""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import address, shell
from dashboard.components import slides, tables
from qball import league
from qball.analysis.rankings.ordering import has_order, rank_ranges
from qball.analysis.rankings.presentation import Ranking, Shown, by_possessions
from qball.analysis.rankings.ratings import Ratings
from qball.analysis.wording import file_stem
from qball.library.tables import csv_bytes

LONGEST = 500  # rows on screen; the download has them all
LARGEST_MINIMUM = 100_000
HEIGHT = "max(320px, 100dvh - 272px)"
SHRUNK = "Pulled towards the average, the more so the fewer possessions it rests on."
NO_ORDER = "The intervals are too wide to put these in order, so they are listed by possessions."
_RANKS = "Where it could truly rank: a 95% interval."


def controls(ranking: Ranking, reading: str, row: DeltaGenerator | None = None) -> pd.DataFrame:
    """Draw the filters, in `row` if given. Returns the ranked rows that match, or else the unranked ones."""
    with row or st.container(horizontal=True, vertical_alignment="bottom"):
        team_id = None if ranking.name == "teams" else pick_team(ranking.shown.tables.teams, "team")
        field = address.current().widget("minimum")
        minimum = st.number_input("Fewest possessions", 1, LARGEST_MINIMUM, step=10, width=150, **field)
        every = ranking.rows(minimum)
        ordered = has_order(every)
        every = every if team_id is None else every[every["team_id"] == team_id]
        ranked = every[every["best_rank"].notna()]
        rows = ranked if len(ranked) else every
        rows = (rows if ordered and len(ranked) else by_possessions(rows)).head(LONGEST)
        longer = f" ({LONGEST} on screen)" if len(ranked) > LONGEST else ""
        too_few = len(every) - len(ranked)
        others = f"; {too_few:,} with too few possessions" * bool(too_few)
        verb = "qualifies" if len(ranked) == 1 else "qualify"
        st.container().caption(f"{len(ranked):,} {verb}{longer}{others}")
        file = ranking.name
        if isinstance(ranking.shown.tables, Ratings):
            file = "ratings" if file == "players" else f"{file[:-1]}-ratings"
        with st.container(horizontal=True, gap="xsmall", width="content"):  # so that they wrap together
            if st.button("As a slide", icon=":material/slideshow:", disabled=ranked.empty):
                _slide(ranking, rows)
            download(lambda: ranking.table(minimum), file, team_id)
    captions(ranking.shown, reading + " Where ranks overlap, the order is not sure." * ordered)
    if ranked.empty:
        advice = "Lower the minimum" + shell.if_may_change(", or add games")
        st.info(f"None has {minimum} possessions yet, so these are not ranked. {advice}.")
    elif not ordered and len(ranked) > 1:
        st.info(NO_ORDER)
    return rows


@st.dialog("As a slide", width="large")
def _slide(ranking: Ranking, rows: pd.DataFrame) -> None:
    from qball.figures.rankings import ranking_slide

    slides.show(slides.pack([ranking_slide(ranking, rows)]), "rankings_slide", in_dialog=True)


def pick_team(rows: pd.DataFrame, field: str, default: int | None = None) -> int | None:
    """The address holds its name in `field`. With no `default`, every team is a choice too."""
    page = address.current()
    ids = {league.team(team_id).name: team_id for team_id in set(rows["team_id"].tolist())}
    chosen = getattr(page.state, field)
    chosen = chosen if chosen in ids else default and league.team(default).name
    teams = page.widget(field, sorted(ids), value=chosen)
    return ids.get(
        st.selectbox("Team", index=0 if default else None, placeholder="Every team", width=220, **teams)
    )


def download(table: Callable[[], pd.DataFrame], name: str, team_id: int | None) -> None:
    """With a `team_id`, only that team's rows, which keep their ranks in the league."""

    def content() -> bytes:
        rows = table()
        return csv_bytes(rows if team_id is None else rows[rows["team_id"] == team_id])

    if team_id is not None:
        name += f"-{file_stem(league.team(team_id).abbreviation, 'team')}"
    hint = "The table as you have chosen it. Those with too few possessions are in it, with no rank."
    shell.download_button("Download CSV", content, f"q-ball-{name}.csv", "text/csv", help=hint)


def captions(shown: Shown, reading: str) -> None:
    st.caption(f"{reading}  \n**{shell.plain(shown.source)}**")


def interval(rows: pd.DataFrame, title: str, reference: float) -> tables.Column:
    drawn = tables.intervals(title, reference, rows[["value", "low", "high"]].to_numpy(float))
    return replace(drawn, spare=True)


def table(
    name: str, rows: pd.DataFrame, columns: list[tables.Column], height: str = HEIGHT
) -> tuple[dict, tables.Column] | None:
    """Returns the row and the column that were just clicked."""
    if rows.empty:
        return None
    columns = [tables.teams(rows["team_id"]), *columns]
    if rows["best_rank"].notna().any():
        columns.insert(0, tables.ranks(rank_ranges(rows), _RANKS))
    if picked := tables.pick(name, columns, f"rankings_{name}", height, in_address=True):
        return rows.iloc[[picked[0]]].to_dict("records")[0], picked[1]
    return None
