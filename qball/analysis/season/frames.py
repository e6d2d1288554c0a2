"""Every scored frame of a game, as a table."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from qball.arrays import hundredths
from qball.game import NEXT_ACTIONS, NOBODY, Game, Plays
from qball.plays.scenes import scenes_at

if TYPE_CHECKING:
    from qball.models.model import Model

_BATCH = 8192  # scenes held at a time, at 1 kB each


def frames_table(game: Game, plays: Plays, model: Model) -> pd.DataFrame:
    """A row for each frame in which someone has the ball and what he does next is tracked."""
    frames = np.flatnonzero((plays.handler != NOBODY) & (plays.next_action != NOBODY))
    batches = np.split(frames, range(_BATCH, len(frames), _BATCH))
    return pd.concat([_rows(game, plays, model, batch) for batch in batches], ignore_index=True)


def _rows(game: Game, plays: Plays, model: Model, frames: np.ndarray) -> pd.DataFrame:
    scenes = scenes_at(game, plays, frames)
    scores, rows = model.score(scenes), np.arange(len(frames))
    taken, possession = plays.next_action[frames], plays.possession[frames].astype(np.int64)
    (handler, *teammates), (x, y) = scenes.attacker_ids.T, hundredths(scenes.handler_xy).T
    return pd.DataFrame(
        {
            "game_id": pd.Series([game.game_id] * len(frames), dtype=str),
            "period": scenes.period.astype(np.int64),
            "game_clock": hundredths(scenes.game_clock),
            "possession_id": possession,
            "team_id": scenes.team_ids[:, 0],
            "handler_id": handler,
            **{f"teammate_{number}_id": ids for number, ids in enumerate(teammates, 1)},
            "x": x,
            "y": y,
            "shot_clock": hundredths(scenes.shot_clock),
            "half_court": plays.half_court[frames],
            **{f"p_{name}": column for name, column in zip(NEXT_ACTIONS, scores.probability.T, strict=True)},
            "next_action": pd.Series(np.array(NEXT_ACTIONS)[taken], dtype=str),
            "expected_points": scores.expected_points,
            "shot_quality": scores.shot_quality.astype(float),
            "q_ball": scores.q_ball[rows, taken],
            "team_q_ball": scores.team_q_ball[rows, taken],
            "points": plays.possessions["points"].to_numpy(float)[possession],
            "frame": frames,
        }
    )
