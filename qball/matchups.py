"""Who guards whom, and where a defender goes when his man moves. A spot is a complex number, in feet."""

from functools import cache, reduce
from itertools import permutations

import numpy as np

from qball import court
from qball.court import RIM_SPOT, spots_of
from qball.scene import BEAT_SECONDS, Scenes

HANDLER_WEIGHT = 3  # in the distance between two scenes, the handler counts as this many players
# A defender's gap shrinks as his man nears the rim: to a third of what it was at the arc, never to nothing.
_SQUEEZE_FEET = 12.0
# A defender's usual spot is this mix of his man, the ball and the rim (Franks et al., 2015).
_GUARDING_WEIGHTS = (0.62, 0.11, 0.27)


def velocities_in(scenes: Scenes) -> np.ndarray:
    """(b, 10) complex ft/s over the last step; 0 where his motion is unknown."""
    return np.nan_to_num(spots_of(scenes.players[:, 0] - scenes.players[:, 1]) / BEAT_SECONDS)


def mirrored(spots: np.ndarray) -> np.ndarray:
    """With left and right swapped."""
    return spots.conj() + 1j * court.WIDTH


@cache
def pairings(count: int) -> np.ndarray:
    """(count!, count) every way to pair off two groups."""
    return np.array(list(permutations(range(count))))


def pairing_costs(distances: np.ndarray) -> np.ndarray:
    """(..., n, n) distances between two groups -> (..., n!) the total of each way to pair them off."""
    partners = pairings(distances.shape[-1]).T
    return reduce(
        np.add, (distances[..., row, :].take(column, axis=-1) for row, column in enumerate(partners))
    )


def paired(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(..., n) twice -> (..., n): each of `first`'s partner in `second`, for the least distance in all."""
    feet = np.abs(first[..., :, None] - second[..., None, :])
    return pairings(first.shape[-1])[pairing_costs(feet).argmin(axis=-1)]


def guarding_spots(men: np.ndarray, ball: np.ndarray) -> np.ndarray:
    """Where the defenders of `men` belong, with the ball at `ball`, which broadcasts to their shape."""
    man, to_ball, to_rim = _GUARDING_WEIGHTS
    return man * men + (to_ball * ball + to_rim * RIM_SPOT)


def guarding_feet(offense: np.ndarray, defense: np.ndarray, ball: np.ndarray) -> np.ndarray:
    """(..., 5), (..., 5), (...,) -> (..., attacker, defender) feet from where that attacker's man belongs."""
    places = guarding_spots(offense, ball[..., None])
    return np.abs(places[..., :, None] - defense[..., None, :])


def defenders_of(spots: np.ndarray) -> np.ndarray:
    """(..., 10), the offense first -> (..., 5) the slot, 5 to 9, of each attacker's man in a frozen scene.

    A bundle's formations were fitted with this plain pairing, so explanations must keep to it. The matchups
    of moving play are `plays.events`'s, by `guarding_feet`.
    """
    return 5 + paired(spots[..., :5], spots[..., 5:])


def following(defender: np.ndarray, man: np.ndarray, moved_man: np.ndarray) -> np.ndarray:
    """Where `defender` stands once `man` is at `moved_man`: as close, and at the same angle to the rim.

    Towards the rim the gap shrinks, because nobody sags ten feet off a man under the basket.
    """
    before, after = man - RIM_SPOT, moved_man - RIM_SPOT
    turn = np.exp(1j * (np.angle(after) - np.angle(before)))
    squeeze = np.minimum((np.abs(after) + _SQUEEZE_FEET) / (np.abs(before) + _SQUEEZE_FEET), 1)
    spot = moved_man + (defender - man) * turn * squeeze
    # He does not leave the floor, unless he was already off it.
    x = np.clip(spot.real, np.minimum(defender.real, 0), np.maximum(defender.real, court.LENGTH))
    y = np.clip(spot.imag, np.minimum(defender.imag, 0), np.maximum(defender.imag, court.WIDTH))
    return x + 1j * y
