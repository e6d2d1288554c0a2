"""A game's judged decisions, for a spreadsheet or a notebook."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from qball.analysis.decisions import judge
from qball.analysis.telling.holding import doing_in_game, with_doing
from qball.game import HOLD, Game, Plays
from qball.plays.choices import find_choices
from qball.plays.scenes import scenes_at

if TYPE_CHECKING:
    from qball.models.model import Model

_INTERNAL_COLUMNS = ["release_frame", "option", "best_other_option"]
_DECIMALS = 4


def decisions_table(game: Game, plays: Plays, model: Model) -> pd.DataFrame:
    choices = find_choices(game, plays)
    scenes = scenes_at(game, plays, choices.frames)
    judged = judge(choices, choices.frames, scenes, model.score(scenes))
    return for_export(
        with_doing(judged, choices.start_frame, *doing_in_game(game, plays)), game.game_id, plays
    )


def for_export(judged: pd.DataFrame, game_id: str, plays: Plays) -> pd.DataFrame:
    """Rows of `judge` with the game's id first, and as `action_id` their row of `plays.actions`."""
    actions = plays.actions.assign(action_id=range(len(plays.actions)))
    lost = actions["action"] == "turnover"
    thrown = actions[actions["on_ball"] & ~lost].groupby("frame")["action_id"].first()
    turnovers = actions[lost].groupby("possession_id")["action_id"].last()
    action_id = judged["release_frame"].map(thrown)
    action_id = action_id.mask(judged["option"] == HOLD, judged["possession_id"].map(turnovers))

    rows = judged.drop(columns=_INTERNAL_COLUMNS).assign(action_id=action_id.astype("Int64"))
    rows.insert(0, "game_id", pd.Series(game_id, rows.index, "str"))
    for column in ("team_id", "player_id", "receiver_id", "best_other_receiver_id"):
        rows[column] = rows[column].astype("Int64").mask(rows[column] == 0)
    return rows.astype(dict.fromkeys(rows.select_dtypes("float32"), "float64")).round(_DECIMALS)
