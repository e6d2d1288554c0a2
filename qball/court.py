"""NBA court geometry, in feet.

y grows downward on a picture of the court, so a shooter facing the rim at `RIM` has y near 50 on his left.
A *spot* is a position as the complex number x + iy, so that `abs` gives a distance.
"""

import numpy as np

LENGTH = 94.0
WIDTH = 50.0
HALF_COURT = LENGTH / 2
RIM = (5.25, 25.0)
RIM_SPOT = complex(*RIM)
RIM_HEIGHT = 10.0
RIM_RADIUS = 0.75
BACKBOARD_X = 4.0
ARC_RADIUS = 23.75
CORNER_OFFSET = 22.0  # the straight part of the three-point line, from the rim sideways
CORNER_END_X = RIM[0] + (ARC_RADIUS**2 - CORNER_OFFSET**2) ** 0.5
FREE_THROW_X = 19.0
LANE_HALF_WIDTH = 8.0
CIRCLE_RADIUS = 6.0
RESTRICTED_RADIUS = 4.0
OUT_OF_BOUNDS_MARGIN = 20.0  # inbounders and loose balls go past the lines, but never this far


def spots_of(xy: np.ndarray) -> np.ndarray:
    """(..., 2 or 3) -> (...,) complex."""
    return xy[..., 0] + 1j * xy[..., 1]


def xy_of(spots: np.ndarray) -> np.ndarray:
    """(...,) complex -> (..., 2)."""
    return np.stack([spots.real, spots.imag], axis=-1)


def rim_distance(xy: np.ndarray) -> np.ndarray:
    """(..., 2) -> (...,) feet to the attacked rim."""
    return np.hypot(xy[..., 0] - RIM[0], xy[..., 1] - RIM[1])


def beyond_arc(xy: np.ndarray) -> np.ndarray:
    """(..., 2) -> (...,) feet outside the three-point line; negative inside it."""
    corner = np.abs(xy[..., 1] - RIM[1]) - CORNER_OFFSET
    return np.maximum(corner, np.where(xy[..., 0] > RIM[0], rim_distance(xy) - ARC_RADIUS, corner))


def feet_inside(spots: np.ndarray) -> np.ndarray:
    """(...,) complex -> (...,) feet to the nearest boundary line; negative out of bounds."""
    return np.minimum(HALF_COURT - np.abs(spots.real - HALF_COURT), RIM[1] - np.abs(spots.imag - RIM[1]))


def turned(points: np.ndarray, turn: np.ndarray | bool = True) -> np.ndarray:
    """(..., 2 or 3) points with the court turned by 180 degrees where `turn`, which broadcasts to (...,).

    Never a mirror: that would swap a shooter's left and right.
    """
    out = points.copy()
    out[..., 0] = np.where(turn, LENGTH - points[..., 0], points[..., 0])
    out[..., 1] = np.where(turn, WIDTH - points[..., 1], points[..., 1])
    return out


def _arc(centre: tuple[float, float], radius: float, start: float, stop: float) -> np.ndarray:
    angles = np.linspace(start, stop, 61)
    return np.column_stack([centre[0] + radius * np.cos(angles), centre[1] + radius * np.sin(angles)])


def markings() -> dict[str, np.ndarray]:
    """The lines of the attacked half as named (points, 2) polylines. `turned` gives the other half."""
    middle, quarter_turn = RIM[1], np.pi / 2
    near, far = middle - LANE_HALF_WIDTH, middle + LANE_HALF_WIDTH
    corner_angle = float(np.arcsin(CORNER_OFFSET / ARC_RADIUS))
    line = (FREE_THROW_X, middle)
    return {
        "boundary": np.array([[HALF_COURT, 0], [0, 0], [0, WIDTH], [HALF_COURT, WIDTH], [HALF_COURT, 0]]),
        "lane": np.array([[0, near], [FREE_THROW_X, near], [FREE_THROW_X, far], [0, far]]),
        "three_point_line": np.vstack(
            [
                [0, middle - CORNER_OFFSET],
                _arc(RIM, ARC_RADIUS, -corner_angle, corner_angle),
                [0, middle + CORNER_OFFSET],
            ]
        ),
        "free_throw_circle": _arc(line, CIRCLE_RADIUS, -quarter_turn, quarter_turn),
        "free_throw_circle_dashed": _arc(line, CIRCLE_RADIUS, quarter_turn, 3 * quarter_turn),
        "restricted_area": np.vstack(
            [
                [BACKBOARD_X, middle - RESTRICTED_RADIUS],
                _arc(RIM, RESTRICTED_RADIUS, -quarter_turn, quarter_turn),
                [BACKBOARD_X, middle + RESTRICTED_RADIUS],
            ]
        ),
        "backboard": np.array([[BACKBOARD_X, middle - 3], [BACKBOARD_X, middle + 3]]),
        "rim": _arc(RIM, RIM_RADIUS, 0, 2 * np.pi),
        "centre_circle": _arc((HALF_COURT, middle), CIRCLE_RADIUS, quarter_turn, 3 * quarter_turn),
    }
