"""Court lines for any figure, and the half court as a panel of a slide."""

from functools import cache

import numpy as np

from qball import court
from qball.analysis.factors.surfaces import DEPTH
from qball.figures.slide import Box, Slide
from qball.models.zones import zone_centres

_LIFT_PEN = np.full((1, 2), np.nan)
_DASH_POINTS = 5
_WIDEST_BUBBLE_FEET = 5.0  # about a zone
_FEWEST_FOR_WIDEST = 12  # so that a lone shot stays a small dot


@cache
def court_lines() -> np.ndarray:
    """(n, 2) every line of the attacked half, in feet, with rows of NaN between them."""
    parts = []
    for name, line in court.markings().items():
        dashed = name.endswith("dashed")
        starts = range(_DASH_POINTS // 2, len(line) - _DASH_POINTS, 2 * _DASH_POINTS)
        for piece in [line[start : start + _DASH_POINTS + 1] for start in starts] if dashed else [line]:
            parts += [piece, _LIFT_PEN]
    return np.vstack(parts)


def court_box(left: float, top: float, width: float) -> Box:
    return Box(left, top, width, width * DEPTH / court.WIDTH)


def pixels(box: Box, xy: np.ndarray) -> np.ndarray:
    """(..., 2) feet -> pixels. The rim is at the top, so the shooter's left is the reader's left."""
    feet = np.stack([court.WIDTH - xy[..., 1], xy[..., 0]], axis=-1)
    return (box.left, box.top) + feet * box.width / court.WIDTH


def spot_at(across: float, down: float) -> tuple[float, float]:
    """The spot in feet that lies these shares of the way across and down a panel."""
    return down * DEPTH, (1 - across) * court.WIDTH


def draw_court(slide: Slide, box: Box, shares: np.ndarray, diverging: bool = False) -> None:
    """A map of `qball.analysis.factors.surfaces` under the court's lines."""
    slide.heat(box, shares[:, ::-1], diverging)
    _draw_lines(slide, box)


def draw_counts(slide: Slide, box: Box, counts: np.ndarray, area: np.ndarray | None = None) -> None:
    """A court with (zones,) counts on it. With an `area`, those outside it are grey."""
    _draw_lines(slide, box)
    inside = np.ones(len(counts), bool) if area is None else area
    for chosen, colour in ((~inside, slide.theme.series[0]), (inside, slide.theme.accent)):
        draw_bubbles(slide, box, counts, colour, chosen)


def draw_bubbles(
    slide: Slide,
    box: Box,
    counts: np.ndarray,
    colour: str,
    chosen: np.ndarray | bool = True,
    hollow: bool = False,
) -> None:
    """A circle for each zone, whose area is in proportion to its count."""
    on_panel = zone_centres()[:, 0] < DEPTH
    feet = _WIDEST_BUBBLE_FEET * np.sqrt(counts / max(counts[on_panel].max(), _FEWEST_FOR_WIDEST))
    shown = on_panel & (counts > 0) & chosen
    slide.bubbles(pixels(box, zone_centres()[shown]), feet[shown] * box.width / court.WIDTH, colour, hollow)


def _draw_lines(slide: Slide, box: Box) -> None:
    x = court_lines()[:, :1]
    lines = np.where((x > DEPTH) | (np.roll(x, 1) > DEPTH) | (np.roll(x, -1) > DEPTH), np.nan, court_lines())
    slide.frame(box)
    slide.line(pixels(box, lines), slide.theme.court_line, 1 if box.width < 350 else 1.5)
