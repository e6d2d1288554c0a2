"""The tables of Rankings, and their slides."""

from pathlib import Path
from typing import Literal, get_args

import pandas as pd
import plotly.graph_objects as go

from qball.analysis.rankings.ordering import has_order
from qball.analysis.rankings.paper import Rankings, library_rankings
from qball.analysis.rankings.presentation import Ranking, Shown, by_possessions
from qball.analysis.rankings.ratings import Ratings, library_ratings
from qball.api.notebook import lookup
from qball.api.workspace import Workspace
from qball.errors import InputError, ModelError
from qball.figures.rankings import ranking_slide
from qball.figures.theme import LIGHT, Theme
from qball.library.outcomes import Progress, no_progress
from qball.plays.player_keys import with_own_ids

Table = Literal["players", "teams", "lineups", "substitutions"]
By = Literal["overall", "offense", "defense", "q_ball"]
Games = Literal["model", "library"]
# The column that each `By` means.
_OF_PLAYERS = {"overall": "total", "offense": "offense", "defense": "defense", "q_ball": "impact"}
_OF_TEAMS = {"overall": "net", "offense": "points_for", "defense": "points_against", "q_ball": "q_ball"}


def ratings(
    of: Table = "players",
    by: By = "overall",
    *,
    games: Games = "model",
    minimum: int | None = None,
    library: str | Path | None = None,
    model: str | Path | None = None,
    progress: Progress = no_progress,
) -> pd.DataFrame:
    """Best first: in points a hundred possessions, or by the Q-Ball of Yanai et al., as substitutions are.

    `games` are those that the model carries figures of, or the library's. Rows with fewer than `minimum`
    possessions come last, unranked.
    """
    lookup.check("table", of, get_args(Table))
    return with_own_ids(
        _ranking(Workspace.at(library, model, totals_only=True), of, by, games, progress).table(minimum)
    )


def ratings_slide(
    of: Literal["players", "teams", "lineups"] = "players",
    by: By = "overall",
    *,
    games: Games = "model",
    minimum: int | None = None,
    theme: Theme = LIGHT,
    library: str | Path | None = None,
    model: str | Path | None = None,
    progress: Progress = no_progress,
) -> go.Figure:
    """The first ten of `ratings`, with their intervals."""
    lookup.check("table with a slide", of, ("players", "teams", "lineups"))
    ranking = _ranking(Workspace.at(library, model, totals_only=True), of, by, games, progress)
    rows = ranking.rows(minimum).dropna(subset="best_rank")
    if rows.empty:
        raise InputError(f"No {of} are ranked, so there is no slide: lower `minimum`, or add games.")
    return ranking_slide(ranking, rows if has_order(rows) else by_possessions(rows), theme)


def _ranking(workspace: Workspace, of: Table, by: By, games: Games, progress: Progress) -> Ranking:
    lookup.check("order", by, get_args(By))
    lookup.check("set of games", games, get_args(Games))
    card, by = workspace.card, "q_ball" if of == "substitutions" else by
    if by == "q_ball":
        workspace.warn_of_no_skill("Ranks, estimates and intervals are left empty.")
    elif of == "players" and card.no_skill:
        raise ModelError(f"{card.no_skill} It rates no players.")
    tables: Rankings | Ratings | None
    if games == "library":
        season = workspace.scored_season(progress)
        tables = library_rankings(season, card) if by == "q_ball" else library_ratings(season, card)
    else:
        tables = Rankings.of_card(card) if by == "q_ball" else Ratings.of_card(card)
    if tables is None:
        raise ModelError('This model does not carry that table: ask for games="library", or retrain it.')
    columns = _OF_TEAMS if of in ("teams", "lineups") else _OF_PLAYERS
    return Ranking(Shown(tables, carried=games == "model"), of, columns[by])
