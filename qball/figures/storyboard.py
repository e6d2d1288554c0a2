"""A possession as a slide: its key moments in a row over its value curve (Yanai et al., 2022, Figure 4)."""

import re

import numpy as np
import plotly.graph_objects as go

from qball import court
from qball.analysis.replay import Clip
from qball.analysis.replay.key_moments import KeyMoment, key_moments
from qball.analysis.wording import shirt
from qball.figures.courts import DEPTH, court_box, draw_court, pixels
from qball.figures.slide import BODY_TOP, FOOTER_Y, MARGIN, WIDTH, Box, Slide
from qball.figures.theme import LIGHT, Theme, action_colours, labelled_dots, line_trace
from qball.game import HOLD, NOBODY
from qball.league import clock_text, when
from qball.scores import Scores

_WIDEST_COURT, _GAP = 310, 14
_TRAIL_SECONDS = 1.0
_AFTER_SECONDS = 0.6  # of the curve, past the last decision
_CHART_BOTTOM = 630
_INITIAL = re.compile(r"\b(\w\.) ")  # which stays on one line with its surname
_CAPTION_SIZE, _CAPTION_PIXELS = 15, 19


def storyboard(clip: Clip, scores: Scores, theme: Theme = LIGHT) -> go.Figure:
    """`scores` are those of `clip.scenes`, of which there must be one at least."""
    (offense, defense), scored = clip.teams, clip.scored_rows
    curve = clip.curve(scores.probability, scores.option_points)
    curve[clip.releases] = scores.option_points[
        np.searchsorted(scored, clip.releases), clip.taken[clip.releases]
    ]
    moments = key_moments(clip, curve)
    facts = [
        f"{offense.name} against {defense.name}",
        "Scripted demo, not a real game" if clip.scripted else clip.date,
        when(clip.period, clip.game_clock[0]),
        "Its ending is not tracked" if clip.result.untracked else "",
    ]
    slide = Slide(clip.title, "  ·  ".join(filter(None, facts)), theme)
    colours = action_colours(theme)

    width = min((WIDTH - 2 * MARGIN + _GAP) / len(moments) - _GAP, _WIDEST_COURT)
    lefts = WIDTH / 2 + _GAP / 2 + (np.arange(len(moments)) - len(moments) / 2) * (width + _GAP)
    boxes = [court_box(left, BODY_TOP + 22, width) for left in lefts]
    captions = [
        slide.wrapped(
            _INITIAL.sub("\\1\N{NO-BREAK SPACE}", moment.caption), _CAPTION_SIZE, width, 3, bold=True
        )
        for moment in moments
    ]
    below = max(map(len, captions)) * _CAPTION_PIXELS
    for number, (moment, box) in enumerate(zip(moments, boxes, strict=True), 1):
        slide.text(box.left, box.top - 14, f"{number}", size=16, bold=True, colour=colours[_kind(moment)])
        clock = clock_text(clip.game_clock[moment.row])
        slide.text(box.right, box.top - 14, clock, size=13, colour=theme.muted, align="right")
        _draw_frame(slide, box, clip, moment, colours[moment.action])
        for line, text in enumerate(captions[number - 1]):
            y = box.bottom + 18 + line * _CAPTION_PIXELS
            slide.text(box.centre, y, text, size=_CAPTION_SIZE, bold=True, align="center")
        worth = f"{curve[moment.row]:.2f} expected points{' lost' * (moment.action == 'turnover')}"
        slide.text(box.centre, box.bottom + 19 + below, worth, colour=theme.muted, align="center")

    _draw_curve(slide, boxes[0].bottom + 56 + below, clip, curve, moments)
    used = {*map(_kind, moments), "hold", "pass"}
    slide.key(MARGIN, FOOTER_Y, {name.capitalize(): colours[name] for name in colours if name in used})
    attackers, defenders = offense.abbreviation, defense.abbreviation
    slide.footnote(
        f"{attackers} attack, with their last second of movement; {defenders} defend, in blue.  ·  Q-Ball"
    )
    return slide.figure()


def _kind(moment: KeyMoment) -> str:
    """Its key in `action_colours`."""
    return "action" if moment.player_ids else moment.action


def _draw_frame(slide: Slide, box: Box, clip: Clip, moment: KeyMoment, colour: str) -> None:
    theme, row = slide.theme, moment.row
    draw_court(slide, box, np.zeros((2, 2)))

    def place(feet: np.ndarray) -> np.ndarray:
        return pixels(box, np.clip(feet, 1, (DEPTH - 1, court.WIDTH - 1)))

    spots = place(clip.xy[row])
    since = max(
        np.searchsorted(clip.seconds, clip.seconds[row] - _TRAIL_SECONDS),
        np.flatnonzero(clip.cut[: row + 1])[-1],
    )
    for slot in range(5):
        slide.line(place(clip.xy[since : row + 1, slot]), theme.series[0], 1.5)
    start = spots[clip.handler[row]]
    target = spots[moment.receiver] if moment.receiver != NOBODY else place(np.array(court.RIM))
    if moment.receiver != NOBODY or moment.action == "shot":
        slide.line(np.array([start, target]), colour, 3)
    size = box.width / 12
    handler = clip.handler[row]
    front_first = [
        handler,
        *(slot for slot in range(10) if slot != handler and clip.xy[row, slot, 0] <= DEPTH),
    ]
    for depth, slot in reversed(list(enumerate(front_first))):
        x, y = spots[slot]
        fill, ink = (theme.text, theme.paper) if slot < 5 else (theme.contrast[2], theme.text)
        if clip.player_ids[row, slot] in moment.player_ids and slot < 5:
            slide.dot(x, y, action_colours(theme)["action"], size * 1.45)
        slide.dot(x, y, fill, size)
        covered = (np.hypot(*(spots[front_first[:depth]] - spots[slot]).T) < size * 0.7).any()
        if not covered and (player := clip.players.get(int(clip.player_ids[row, slot]))):
            slide.text(x, y, shirt(player), size=size * 0.5, colour=ink, bold=True, align="center")
    towards = (target - start) / max(np.hypot(*(target - start)), 1)
    x, y = start + towards * size * 0.68
    slide.dot(x, y, colour, size * 0.7)


def _draw_curve(slide: Slide, top: float, clip: Clip, curve: np.ndarray, moments: list[KeyMoment]) -> None:
    """The line takes the colour of what the ball is doing."""
    theme, rows = slide.theme, [moment.row for moment in moments]
    colours = action_colours(theme)
    seconds = np.append(clip.seconds[: rows[-1] + 1], clip.seconds[rows[-1]] + _AFTER_SECONDS)
    values = np.append(curve[: rows[-1] + 1], curve[rows[-1]])
    flying = (clip.handler[: rows[-1]] == NOBODY) | (
        np.isin(np.arange(rows[-1]), clip.releases) & (clip.taken[: rows[-1]] != HOLD)
    )
    doing = np.append(np.where(flying, "pass", "hold"), moments[-1].action)
    traces = []
    for action in dict.fromkeys(doing.tolist()):
        starts = np.flatnonzero(doing == action)
        x, y = (
            np.column_stack([v[starts], v[starts + 1], np.full(len(starts), np.nan)])
            for v in (seconds, values)
        )
        joined = np.append(np.diff(starts) == 1, False)
        kept = np.column_stack([np.ones(len(starts), bool), ~joined, ~joined])
        traces.append(line_trace(x[kept], y[kept], colours[action], 3))
    marker = {
        "color": [colours[_kind(m)] for m in moments],
        "size": 24,
        "line": {"color": theme.paper, "width": 2},
    }
    font = {"color": theme.paper, "size": 13, "weight": 700}
    numbers = [str(number) for number in range(1, len(rows) + 1)]
    traces.append(
        labelled_dots(seconds[rows], values[rows], numbers, marker, textfont=font, cliponaxis=False)
    )
    low, high = np.nanmin(values), np.nanmax(values)
    slide.chart(
        Box(MARGIN + 56, top, WIDTH - 2 * MARGIN - 56, _CHART_BOTTOM - top),
        {"title": "Seconds into the possession", "range": [0, seconds[-1]]},
        {"title": "Expected points", "range": [low - 0.1, high + 0.1], "tickformat": ".1f", "nticks": 6},
        traces,
    )
