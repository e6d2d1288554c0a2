"""How well each attacker of a scene shoots from where he stands, beside an average player."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from qball import court
from qball.game import SHOT_TYPES
from qball.models.roster import TRAITS
from qball.scene import Scenes

if TYPE_CHECKING:
    from qball.models.model import Model

_LARGE_EDGE = 0.04  # points a shot over an average player's: two makes in 100 twos
_CLEAR_RECORD = 0.1  # log-odds of a make over the league's: a little more than two makes in 100
_AT_THE_RIM_FEET, _IN_RANGE_FEET = 9.0, 32.0
_POOR_FREE_THROWS = 0.6


@dataclass(frozen=True)
class Shooters:
    """By offensive slot."""

    grades: np.ndarray  # (5,) 1 for a good shooter from his spot, -1 for a poor one, else 0
    poor_at_the_line: np.ndarray  # (5,) bool: near the rim, his weakness is free throws and not the shot


def shooters_in(model: Model, scene: Scenes) -> Shooters:
    """Of a batch of one. A grade needs both the model's value of his shot, and his record on such shots."""
    slots, roster, player_ids = np.arange(5), model.networks.roster, scene.player_ids[0, :5]
    shots = scene[np.zeros(10, np.int64)]  # each has the ball in turn: as himself, then as an average player
    shots.handler[:] = np.tile(slots, 2)
    shots.ball[:] = np.nan
    shots.player_ids[5 + slots, slots] = 0
    scores = model.score(shots)
    edges = scores.shot_quality[:5] - scores.shot_quality[5:]
    jumpers = scores.shot_type_probability[:5, SHOT_TYPES.index("jump_shot")] > 0.5

    spots = scene.players[0, 0, :5]
    feet = court.rim_distance(spots)
    kinds = np.select(
        [court.beyond_arc(spots) > 0, jumpers | (feet > _AT_THE_RIM_FEET)],
        [TRAITS.index("makes_threes"), TRAITS.index("makes_jumpers")],
        TRAITS.index("makes_at_rim"),
    )
    records = roster.traits[0, roster.player_rows(player_ids), kinds]
    seen = np.isin(player_ids, list(model.card.seen))  # anyone else's record is a guess from his build
    good, poor = ((sign * edges >= _LARGE_EDGE) & (sign * records >= _CLEAR_RECORD) for sign in (1, -1))
    only_free_throws = (feet <= _AT_THE_RIM_FEET) & (edges > -_LARGE_EDGE)
    return Shooters(
        (good.astype(int) - poor) * (seen & (feet <= _IN_RANGE_FEET)),
        seen & only_free_throws & (roster.free_throw_rate(player_ids) < _POOR_FREE_THROWS),
    )
