"""A game's judged decisions, with names, for a spreadsheet or a notebook."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from qball.analysis.decisions import judge
from qball.analysis.wording import full_name
from qball.game import Game, Plays
from qball.plays.choices import find_choices
from qball.plays.scenes import scenes_at

if TYPE_CHECKING:
    from qball.models.model import Model

_INTERNAL_COLUMNS = ["frame", "release_frame", "option", "best_other_option"]
_DECIMALS = 4


def decisions_table(game: Game, plays: Plays, model: Model) -> pd.DataFrame:
    """The columns of `judge`, with the game's id first and a name beside each id."""
    choices = find_choices(game, plays)
    scenes = scenes_at(game, plays, choices.frames)
    rows = judge(choices, choices.frames, scenes, model.score(scenes)).drop(columns=_INTERNAL_COLUMNS)
    rows.insert(0, "game_id", pd.Series(game.game_id, rows.index, "str"))
    teams = {team.team_id: team.abbreviation for team in game.teams}
    for column in ("team", "player", "receiver", "best_other_receiver"):
        ids = rows[f"{column}_id"].astype("Int64")
        names = (
            teams if column == "team" else {each: full_name(each, game.players) for each in set(ids) - {0}}
        )
        rows[f"{column}_id"] = ids.mask(ids == 0)
        rows.insert(rows.columns.get_loc(f"{column}_id") + 1, column, ids.map(names).astype("str"))
    return rows.astype(dict.fromkeys(rows.select_dtypes("float32"), "float64")).round(_DECIMALS)
