"""A team's shot chart: the half court, rim at the top, with a dot for each spot and a figure a zone."""

import numpy as np

from qball import court
from qball.analysis.decisions import RIM_FEET
from qball.analysis.scouting.team.sections import ShotChart
from qball.analysis.scouting.team.words import ZONES
from qball.figures.report.svg import Drawing, Shape, draw, label, path
from qball.models.zones import zone_centres

_PIXELS = 9.0  # a foot
_DEPTH_FEET, _MARGIN_FEET = 36.0, 7.0  # the margin, on the left, holds the corners' figure
_LARGEST_DOT_FEET = 2.2  # so that neighbours just touch
_LINES = ("lane", "three_point_line", "free_throw_circle", "backboard", "rim")
# Where each zone's figure stands, in feet. The corners share one.
_LABELS = {
    "three": (33.4, 25),
    "corner": (7, 53.6),
    "mid_range": (22.6, 25),
    "paint": (15.5, 25),
    "rim": (8.4, 25),
}


@draw.register
def shot_chart(chart: ShotChart) -> Drawing:
    shapes, lines = [], court.markings()
    for zone, outlines in _outlines(lines).items():
        made = chart.made[zone]
        hint = f"{ZONES[zone]}: {made.text} made, {made.count} ({made.interval})" if made.count else ""
        attributes = {
            "d": "".join(f"{path(_placed(each))}Z" for each in outlines),
            "class": f"zone {made.tone}",
        }
        shapes.append(Shape("path", attributes, hint=hint, link=made.link))
    shapes += [Shape("path", {"d": path(_placed(lines[name])), "class": "stroke soft"}) for name in _LINES]
    counts = np.array(chart.shots_by_spot)
    # The rim has many times the shots of any other spot, which would shrink to nothing on its scale.
    radii = _PIXELS * _LARGEST_DOT_FEET * np.sqrt(np.minimum(counts / max(counts[1:].max(), 4), 2))
    for (x, y), radius in zip(_placed(zone_centres())[counts > 0], radii[counts > 0], strict=True):
        shapes.append(
            Shape("circle", {"cx": round(x), "cy": round(y), "r": round(radius, 1), "class": "dot"})
        )
    for zone, spot in _LABELS.items():
        if (made := chart.made[zone]).count:
            x, y = _placed(np.array([spot]))[0]
            shapes.append(label(x, y, made.text, style=f"strong outlined {made.tone or 'ink'}"))
            shapes.append(label(x, y + 14, made.count, style="outlined ink"))
    if chart.made["corner"].count:
        x, y = _placed(np.array([_LABELS["corner"]]))[0]
        shapes.append(label(x, y - 17, "Corners"))
    return Drawing((court.WIDTH + _MARGIN_FEET) * _PIXELS, _DEPTH_FEET * _PIXELS, shapes)


def _outlines(lines: dict[str, np.ndarray]) -> dict[str, list[np.ndarray]]:
    """Each zone's polygons, in feet. A later zone is painted over an earlier one."""
    strip, around = court.RIM[1] - court.CORNER_OFFSET, np.linspace(0, 2 * np.pi, 40)
    return {
        "three": [_box(_DEPTH_FEET, 0, court.WIDTH)],
        "corner": [_box(court.CORNER_END_X, side, side + strip) for side in (0, court.WIDTH - strip)],
        "mid_range": [lines["three_point_line"]],
        "paint": [lines["lane"]],
        "rim": [court.RIM + RIM_FEET * np.column_stack([np.cos(around), np.sin(around)])],
    }


def _box(depth: float, near: float, far: float) -> np.ndarray:
    return np.array([[0, near], [depth, near], [depth, far], [0, far]])


def _placed(feet: np.ndarray) -> np.ndarray:
    """(n, 2) -> pixels, with the shooter's left on the left."""
    return _PIXELS * np.column_stack([_MARGIN_FEET + court.WIDTH - feet[:, 1], feet[:, 0]])
