"""A typical half-court formation: what an explanation compares a scene with."""

import msgspec
import numpy as np

from qball.court import spots_of
from qball.matchups import HANDLER_WEIGHT, mirrored, paired


class Formation(msgspec.Struct, frozen=True):
    share: float  # of half-court frames with the ball in shooting range
    offense: list[tuple[float, float]]  # the handler first
    defense: list[tuple[float, float]]  # each attacker's man
    held_seconds: float
    shot_clock: float | None  # None where the training games have no shot clock
    game_clock: float

    def spots_for(self, attackers: np.ndarray) -> np.ndarray:
        """(5,) spots, the handler first -> (10,): the role nearest to each of them, and that role's man.

        The formation is run to whichever side of the floor they are nearer to.
        """
        spots = spots_of(np.array(self.offense + self.defense))
        sides = np.array([spots, mirrored(spots)])
        roles, feet = nearest_roles(attackers, sides[:, :5])
        side = feet.argmin()
        return sides[side, np.r_[roles[side], roles[side] + 5]]


def nearest_roles(attackers: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(..., 5) twice, handlers first: each attacker's counterpart in `others`, and their distance in all."""
    attackers, others = np.broadcast_arrays(attackers, others)
    roles = np.insert(1 + paired(attackers[..., 1:], others[..., 1:]), 0, 0, axis=-1)
    feet = np.abs(attackers - np.take_along_axis(others, roles, axis=-1))
    return roles, feet @ [HANDLER_WEIGHT, 1, 1, 1, 1]
