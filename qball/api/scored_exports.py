"""The exports that need the model: scored frames, decisions, the ratings and the rankings."""

from collections.abc import Callable

import pandas as pd

from qball.analysis.decisions.export import decisions_table
from qball.analysis.rankings.paper import library_rankings
from qball.analysis.rankings.ratings import library_ratings
from qball.analysis.season.frames import frames_table
from qball.api.workspace import Workspace
from qball.errors import ModelError
from qball.library.outcomes import Progress
from qball.library.store import Library


def frames(library: Library, game_id: str) -> pd.DataFrame:
    return frames_table(*library.load(game_id), Workspace(library).model)


def decisions(library: Library, game_id: str) -> pd.DataFrame:
    return decisions_table(*library.load(game_id, keyed=True), Workspace(library).model)


def ratings(
    name: str, library: Library, on_damage: Callable[[str], None], progress: Progress
) -> pd.DataFrame:
    """Players' value added, or teams' or lineups' points, a hundred possessions."""
    workspace = Workspace(library)
    card = workspace.card
    table = {"ratings": "players", "team_ratings": "teams", "lineup_ratings": "lineups"}[name]
    if table == "players" and card.no_skill:
        raise ModelError(f"{card.no_skill} It rates no players.")
    season = workspace.scored_season(progress, on_damage)
    return library_ratings(season, card).table(table)


def ranking(
    name: str, library: Library, on_damage: Callable[[str], None], progress: Progress
) -> pd.DataFrame:
    """Teams, players or lineups by the paper's measures."""
    workspace = Workspace(library)
    card = workspace.card
    season = workspace.scored_season(progress, on_damage)
    return library_rankings(season, card).table(name)
