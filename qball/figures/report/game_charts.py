"""A game's two charts: the lead through the game, and who was on the floor."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from qball.analysis.scouting.game.charts import Flow, Rotation, Span
from qball.figures.report.svg import Drawing, Shape, draw, label, path
from qball.text import one_line

_WIDTH, _LEFT, _RIGHT = 1180, 118, 6  # names go in the left margin
_NAME_LETTERS = 16
_FLOW_HEIGHT, _ROW_HEIGHT, _AXIS_HEIGHT, _RUN_LABEL_HEIGHT = 250, 21, 20, 18
_LETTER_WIDTH = 6.5
_TEAM_COLOURS = ("accent", "soft")  # red or blue would be taken for one of their kits
_FULL_COLOUR_MARGIN = 12  # points


@draw.register
def _flow(chart: Flow) -> Drawing:
    x = _time_scale(chart.periods)
    leads = [lead for line in chart.lines for _, lead in line]
    step = 5 if max(leads) - min(leads) <= 30 else 10
    high, low = (
        step * max(math.ceil(sign * max(leads, key=sign.__mul__) / step), 1) * sign for sign in (1, -1)
    )
    top, bottom = _RUN_LABEL_HEIGHT, _FLOW_HEIGHT - _AXIS_HEIGHT - _RUN_LABEL_HEIGHT

    def y(lead: float) -> float:
        return top + (high - lead) / (high - low) * (bottom - top)

    shapes = []
    for lead in range(low, high + 1, step):
        shapes.append(_line([(_LEFT, y(lead)), (_WIDTH - _RIGHT, y(lead))], "edge" if lead else "soft"))
        shapes.append(label(_LEFT - 6, y(lead) + 4, str(abs(lead)), "end"))
    shapes += _period_marks(chart.periods, x, _FLOW_HEIGHT)
    for line in chart.lines:
        corners = [(x(time), lead) for (start, lead), (end, _) in pairwise(line) for time in (start, end)]
        corners.append((corners[-1][0], line[-1][1]))
        for keep, colour in zip((max, min), _TEAM_COLOURS, strict=True):
            area = [
                (corners[0][0], y(0)),
                *((at, y(keep(lead, 0))) for at, lead in corners),
                (corners[-1][0], y(0)),
            ]
            shapes.append(Shape("path", {"d": path(area), "class": colour, "fill-opacity": 0.3}))
        shapes.append(_line([(at, y(lead)) for at, lead in corners], "ink", 1.5))
    for run in chart.runs:
        colour, height = (_TEAM_COLOURS[0], top - 5) if run.margin > 0 else (_TEAM_COLOURS[1], bottom + 14)
        shapes.append(_bar(run, x, top, bottom - top, colour, 0.1))
        shapes.append(label((x(run.start) + x(run.end)) / 2, height, run.label, style=colour))
    for name, level, colour in zip(chart.teams, (y(0) - 8, y(0) + 18), _TEAM_COLOURS, strict=True):
        shapes.append(label(0, level, one_line(name, _NAME_LETTERS - 3), "start", f"{colour} strong"))
    return Drawing(_WIDTH, _FLOW_HEIGHT, shapes)


@draw.register
def _rotation(chart: Rotation) -> Drawing:
    x, height = _time_scale(chart.periods), len(chart.players) * _ROW_HEIGHT + _AXIS_HEIGHT
    shapes = list(_period_marks(chart.periods, x, height))
    for row, (name, stints) in enumerate(chart.players):
        top = row * _ROW_HEIGHT + 2
        shapes.append(label(0, top + 13, one_line(name, _NAME_LETTERS), "start", "ink"))
        for stint in stints:
            colour = "hot" if stint.margin > 0 else "cold" if stint.margin else "soft"
            strength = 0.18 + 0.37 * min(abs(stint.margin) / _FULL_COLOUR_MARGIN, 1)
            shapes.append(_bar(stint, x, top, _ROW_HEIGHT - 4, colour, strength))
            if x(stint.end) - x(stint.start) > _LETTER_WIDTH * len(stint.label):
                shapes.append(label((x(stint.start) + x(stint.end)) / 2, top + 13, stint.label, style="ink"))
    return Drawing(_WIDTH, height, shapes)


def _time_scale(periods: Sequence[Span]) -> Callable[[float], float]:
    start, end = periods[0].start, periods[-1].end
    return lambda time: _LEFT + (time - start) / (end - start) * (_WIDTH - _LEFT - _RIGHT)


def _period_marks(periods: Sequence[Span], x: Callable[[float], float], height: float) -> Iterator[Shape]:
    for time in (periods[0].start, *(period.end for period in periods)):
        yield _line([(x(time), 0), (x(time), height)], "edge")
    for period in periods:
        yield label((x(period.start) + x(period.end)) / 2, height - 4, period.label)


def _line(points: Sequence[tuple[float, float]], colour: str, width: float = 1) -> Shape:
    return Shape("path", {"d": path(points), "class": f"stroke {colour}", "stroke-width": width})


def _bar(
    span: Span, x: Callable[[float], float], top: float, height: float, colour: str, opacity: float
) -> Shape:
    left, width = round(x(span.start), 1), round(max(x(span.end) - x(span.start), 2), 1)
    box: dict[str, str | float] = {"x": left, "y": top, "width": width, "height": height, "rx": 2}
    return Shape(
        "rect", box | {"class": colour, "fill-opacity": round(opacity, 2)}, hint=span.hint, link=span.link
    )
