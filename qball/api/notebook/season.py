"""Across games: a search of their possessions, and the playlists."""

from pathlib import Path
from typing import Any, get_args

import pandas as pd

from qball.analysis.find import Order
from qball.analysis.find import find as find_possessions
from qball.analysis.playlists import playlist_table
from qball.api.notebook import lookup
from qball.api.notebook.search import Search
from qball.api.workspace import Workspace
from qball.library.outcomes import Progress, no_progress
from qball.library.saved import SavedWork


def find(
    *,
    order: Order = "played",
    library: str | Path | None = None,
    model: str | Path | None = None,
    progress: Progress = no_progress,
    **filters: Any,
) -> pd.DataFrame:
    """The possessions that meet every filter, and any one of a filter's values. Games are scored if need be.

    game, recent     one game; or the last so many of `team`, else of `against`, else of `player`
    team, against    who attacks, and who defends
    action           ball_screen, hand_off, off_ball_screen, drive, post_up, isolation, cut or transition
    coverage         over, under, switch or trap; and drop or hedge, for the screener's man
    player           in that action, whoever finished; with no action, he who ended the possession
    role             his: handler, screener, passer, shooter, defender or floor
    partner          the other attacker in that action
    defender         who guards either of them; with no action, the nearest to the ending
    shooter, matchup       who ended it, and who was guarding him
    on_court, on_defense, on_floor     all of these attack, defend, or play at either end
    result           made, missed, turnover or fouled
    shot             three, jump_shot, layup, dunk or hook_shot
    zone             rim, paint, mid_range, corner, three or far
    openness         tight, open or wide_open
    period, clock, shot_clock          as it ended; a clock is a pair, as ("2:00", 0)
    stretch          a pair of (period, clock), after the first and up to the second
    margin           a pair that bounds the attackers' lead
    second_chance    True or False
    """
    lookup.check("order", order, get_args(Order))
    workspace = Workspace.at(library, model)
    snapshot, wanted = Search(**filters).in_library(workspace, progress)
    return workspace.found_table(find_possessions(snapshot, wanted, order), snapshot)


def playlists(*, library: str | Path | None = None) -> pd.DataFrame:
    """A row for each entry of each playlist, in playing order, with its note."""
    games = Workspace.at(library, None).library
    work = SavedWork(games.folder)
    lists = [(each.name, work.items(each.playlist_id)) for each in work.playlists()] or [("", [])]
    rows = pd.concat([playlist_table(games, items) for _, items in lists], keys=[name for name, _ in lists])
    return rows.droplevel(1).reset_index(names="playlist")
