"""The exports that need the model: every scored frame, and the rankings."""

from collections.abc import Callable

import pandas as pd

from qball.analysis.frames import frames_table
from qball.analysis.rankings import library_rankings
from qball.analysis.season import Season
from qball.library.outcomes import Progress
from qball.library.store import Library
from qball.models.card import read_card


def frames(library: Library, game_id: str) -> pd.DataFrame:
    from qball.models.bundle import load_model

    return frames_table(*library.load(game_id), load_model())


def ranking(
    name: str, library: Library, on_damage: Callable[[str], None], progress: Progress
) -> pd.DataFrame:
    """Teams, players or lineups. Games not scored before are scored now, and their scores kept."""
    card = read_card()
    season = Season(library, card.fingerprint)
    season.snapshot()  # which finds any kept scores that are damaged
    if season.waiting():
        from qball.models.bundle import load_model

        season.fill(load_model(), progress)
    for reason in season.damaged.values():
        on_damage(reason)
    return library_rankings(season, card).table(name)
