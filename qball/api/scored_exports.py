"""The exports that need the model: scored frames, decisions, the ratings and the rankings."""

from collections.abc import Callable

import pandas as pd

from qball.analysis.decisions.export import decisions_table
from qball.analysis.rankings.paper import library_rankings
from qball.analysis.rankings.ratings import library_ratings
from qball.analysis.season import Season
from qball.analysis.season.frames import frames_table
from qball.errors import ModelError
from qball.library.outcomes import Progress
from qball.library.store import Library
from qball.models.card import Card, read_card


def frames(library: Library, game_id: str) -> pd.DataFrame:
    from qball.models.bundle import load_model

    return frames_table(*library.load(game_id), load_model())


def decisions(library: Library, game_id: str) -> pd.DataFrame:
    from qball.models.bundle import load_model

    return decisions_table(*library.load(game_id, keyed=True), load_model())


def ratings(
    name: str, library: Library, on_damage: Callable[[str], None], progress: Progress
) -> pd.DataFrame:
    """Players' value added, or teams' or lineups' points, a hundred possessions."""
    card = read_card()
    table = {"ratings": "players", "team_ratings": "teams", "lineup_ratings": "lineups"}[name]
    if table == "players" and card.no_skill:
        raise ModelError(f"{card.no_skill} It rates no players.")
    return library_ratings(_scored_season(library, card, on_damage, progress), card).table(table)


def ranking(
    name: str, library: Library, on_damage: Callable[[str], None], progress: Progress
) -> pd.DataFrame:
    """Teams, players or lineups by the paper's measures."""
    card = read_card()
    return library_rankings(_scored_season(library, card, on_damage, progress), card).table(name)


def _scored_season(
    library: Library, card: Card, on_damage: Callable[[str], None], progress: Progress
) -> Season:
    """Games not scored before are scored now, and their scores kept."""
    season = Season(library, card.fingerprint)
    season.snapshot()  # which finds any kept scores that are damaged
    if season.waiting():
        from qball.models.bundle import load_model

        season.fill(load_model(), progress)
    for reason in season.damaged.values():
        on_damage(reason)
    return season
