"""Rankings as slides: a top ten with its intervals, and teams' Q-Ball against their scoring."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from qball import league
from qball.analysis.rankings.ordering import any_separated, rank_ranges
from qball.analysis.rankings.presentation import Ranking, style_of
from qball.analysis.rankings.team_scoring import Comparison, Correlation
from qball.analysis.wording import number, opening, styled
from qball.figures.slide import BODY_TOP, MARGIN, WIDTH, Box, Slide, columns
from qball.figures.theme import LIGHT, Theme, label, labelled_dots, line_trace

TOP = 10
_BOTTOM = 630
_HEADINGS = {
    "same": ("The same games", "As in the paper. It rewards memorising."),
    "halves": ("One half against the other", "Values from every other game, scoring from the rest."),
    "unseen": (
        "Games the model was not fitted to",
        "Values from its training games, scoring from the others.",
    ),
}


def ranking_slide(ranking: Ranking, rows: pd.DataFrame, theme: Theme = LIGHT) -> go.Figure:
    """The first of `rows`, which are some of `ranking.rows`."""
    names = ranking.names(rows.head(TOP))
    return top_ten(ranking.title, names, rows, style_of(ranking.by), ranking.shown.source, theme)


def top_ten(
    title: str, names: Sequence[str], rows: pd.DataFrame, style: str, source: str, theme: Theme = LIGHT
) -> go.Figure:
    """The first rows of a ranking, whose values have the format `style`.

    They have `team`, `size`, `value`, `low`, `high`, and `possible_ranks`, empty where there is no order.
    """
    rows, names = rows.head(TOP), names[:TOP]
    ranks = rank_ranges(rows)
    if not any(ranks):
        order = "Those with most possessions: the intervals are too wide for an order."
    elif any_separated(rows):
        order = "The best estimates, each with the ranks that it could truly hold."
    else:
        order = "The best estimates, with the ranks that each could hold: their order is not settled."
    slide = Slide(title, f"{order} Small samples are pulled to the average; lines are 95% intervals.", theme)
    indent = MARGIN + max(map(len, ranks)) * 10
    left = indent + min(max(map(len, names)) * 9 + 160, 620)
    box = Box(left, BODY_TOP, WIDTH - MARGIN - left, _BOTTOM - BODY_TOP)
    places, start = np.arange(len(rows)), indent + 16 * any(ranks)
    for place, rank, name, team, size in zip(places, ranks, names, rows["team"], rows["size"], strict=True):
        y = box.top + (place + 0.5) * box.height / len(rows)
        slide.text(indent, y - 9, rank, size=17, colour=theme.muted, align="right")
        slide.text(start, y - 9, name, size=17, bold=True, width=left - start)
        slide.text(start, y + 12, f"{team}  ·  {size:,} possessions", size=13, colour=theme.muted)
    ends = np.column_stack([rows["low"], rows["high"], np.full(len(rows), np.nan)]).ravel()
    whiskers = line_trace(ends, np.repeat(places, 3), theme.series[0], 3)
    values, marker = rows["value"].to_numpy(), {"color": theme.accent, "size": 14}
    dots = labelled_dots(
        values, places, [styled(v, style) for v in values], marker, textposition="top center"
    )
    slide.chart(
        box,
        {"title": opening(title.rpartition(": ")[2])},
        {"range": [len(rows) - 0.5, -0.5], "visible": False},
        [whiskers, dots],
    )
    slide.footnote(source)
    return slide.figure()


def scoring(comparisons: Sequence[Comparison], source: str, theme: Theme = LIGHT) -> go.Figure:
    """The paper's Figure 3, once for each way of asking."""
    reading = (
        "Each team's mean Q-Ball score against its points a game. From left to right, the test gets stricter."
    )
    slide = Slide("Does the Q-Ball score go with scoring?", reading, theme)
    lefts, width = columns(len(comparisons), 28, 640)
    for left, comparison in zip(lefts, comparisons, strict=True):
        heading, explanation = _HEADINGS[comparison.name]
        slide.text(left, BODY_TOP + 14, heading, size=19, bold=True)
        slide.text(left, BODY_TOP + 38, explanation, colour=theme.muted)
        _figure(slide, left, BODY_TOP + 72, width, "Q-Ball score", comparison.by_q_ball, theme.accent)
        _figure(slide, left, BODY_TOP + 98, width, "Points a possession", comparison.by_points, theme.text)
        x, y = np.array(comparison.q_ball), np.array(comparison.points_per_game)
        ends = np.array([x.min(), x.max()])
        fit = line_trace(ends, np.polyval(np.polyfit(x, y, 1), ends), theme.series[0], 2, dash="dot")
        names = [label(league.team(team_id).abbreviation) for team_id in comparison.team_ids]
        look = {"textposition": _label_sides(x, y), "textfont": {"size": 11}, "cliponaxis": False}
        dots = labelled_dots(x, y, names, {"color": theme.accent, "size": 8}, **look)
        box = Box(left + 52, BODY_TOP + 130, width - 60, _BOTTOM - BODY_TOP - 130)
        across = {"title": "Mean Q-Ball score", "nticks": 6, "tickformat": ".3f"}
        slide.chart(box, across, {"title": "Points a game"}, [fit, dots])
    slide.footnote(source)
    return slide.figure()


def _figure(
    slide: Slide, left: float, y: float, width: float, name: str, found: Correlation, colour: str
) -> None:
    numbers = [number(value) for value in (found.r, found.low, found.high)]
    slide.text(left, y, name, size=16, colour=colour)
    slide.text(left + 170, y, f"r = {numbers[0]}", size=16, colour=colour, bold=True)
    slide.text(left + 255, y, f"{numbers[1]} to {numbers[2]}", colour=slide.theme.muted, width=width - 255)


def _label_sides(x: np.ndarray, y: np.ndarray) -> list[str]:
    """For each dot, the side on which its name is furthest from the other dots and the names so far."""
    sides = {"top center": 0.6j, "bottom center": -0.6j, "middle right": 0.6, "middle left": -0.6}
    # In widths and heights of a name.
    dots = (x - x.min()) / np.ptp(x) * 9 + 1j * (y - y.min()) / np.ptp(y) * 20
    taken, chosen = list(dots), []
    for index, dot in enumerate(dots):
        others = np.delete(taken, index)
        side = max(sides, key=lambda side: min(np.abs(others - dot - sides[side]).min(), 1.2))
        taken.append(dot + sides[side])
        chosen.append(side)
    return chosen
