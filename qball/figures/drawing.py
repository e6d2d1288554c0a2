"""A drawn play as a slide: a court for each step, in a whiteboard's notation."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from qball import court, league
from qball.analysis.drawing import words
from qball.analysis.drawing.moves import Move
from qball.analysis.drawing.timing import Schedule
from qball.analysis.edits import spots_in
from qball.drawing import Drawing
from qball.figures.courts import DEPTH, court_box, draw_court, pixels
from qball.figures.slide import BODY_TOP, FOOTER_Y, Box, Slide, columns
from qball.figures.theme import LIGHT, Theme

_TOKEN_FEET = 1.5  # radius
_MARK_FEET = 0.55  # half a dash, and half a zigzag's swing
_CAPTION_PIXELS = 72


def caption(drawing: Drawing, times: Schedule) -> str:
    scene = drawing.scene
    teams = [
        league.team(key).name if key else "average players"
        for key in (scene.offense_team_id, scene.defense_team_id)
    ]
    facts = [
        "A drawn play, not a real one",
        " against ".join(teams),
        f"{times.seconds:.1f} s" * bool(times.moves),
    ]
    return " · ".join(filter(None, [*facts, "Made with Q-Ball"]))


def diagram(
    drawing: Drawing, times: Schedule, people: Sequence[dict[str, Any]], theme: Theme = LIGHT
) -> go.Figure:
    """`people` are of `tokens.people`. Whoever is beyond the court's panel is drawn at its edge."""
    slide, names = (
        Slide(drawing.title, caption(drawing, times), theme),
        [person["short"] for person in people],
    )
    steps = sorted({move.step for move in times.moves}) or [0]
    down = 1 if len(steps) <= 4 else 2
    across, height = -(-len(steps) // down), (FOOTER_Y - BODY_TOP) / down
    lefts, width = columns(across, 24, (height - _CAPTION_PIXELS - 24) * court.WIDTH / DEPTH)
    spots = spots_in(drawing.scene)[:5]
    for index, step in enumerate(steps):
        box = court_box(lefts[index % across], BODY_TOP + 24 + height * (index // across), width)
        moves = [move for move in times.moves if move.step == step]
        slide.text(box.left, box.top - 22, f"Step {index + 1}", size=16, bold=True)
        draw_court(slide, box, np.zeros((2, 2)))
        for (x, y), person in zip(_placed(box, spots), people, strict=False):
            size = 2 * _TOKEN_FEET * width / court.WIDTH
            slide.dot(x, y, theme.text, size + 2)
            slide.text(x, y, person["jersey"], size=size * 0.5, colour=theme.paper, bold=True, align="center")
        for move in moves:
            for line in _marks(move):
                slide.line(_placed(box, line), theme.accent if move.kind == "shot" else theme.text, 2)
            if move.is_on_foot:
                spots[move.player] = move.line[-1]
        told = ". ".join(words.describe(move, names) for move in moves)
        slide.text(box.left, box.bottom + 24, told, size=13, width=width, max_lines=4)
    slide.footnote(
        "Arrow: cut  ·  Zigzag: dribble  ·  T: screen  ·  Dashes: pass or shot  ·  Two bars: hand-off"
    )
    return slide.figure()


def _marks(move: Move) -> list[np.ndarray]:
    """The lines that draw it, as spots."""
    length = move.feet[-1]
    clear = min(_TOKEN_FEET, length / 3)
    along = np.linspace(clear, length - clear * (not move.is_on_foot), 2 * int(length / _MARK_FEET / 2) + 4)
    line = move.at(along)
    ahead = np.exp(1j * np.angle(np.gradient(line)))
    tip, aside = line[-1], 1j * ahead[-1]
    arrowhead = tip - ahead[-1] * np.array([1 + 0.55j, 0, 1 - 0.55j])
    match move.kind:
        case "dribble":
            zigzag = (line + 1j * ahead * _MARK_FEET * (-1) ** np.arange(len(line)))[:-3]
            return [np.r_[zigzag, line[-3:]], arrowhead]
        case "screen":
            return [line, tip + aside * np.array([-1.3, 1.3])]
        case "hand_off":
            return [
                line,
                *(line.mean() + 0.3 * way * ahead[-1] + aside * np.array([-1, 1]) for way in (-1, 1)),
            ]
        case "pass" | "shot":
            return [*line.reshape(-1, 2), arrowhead]
    return [line, arrowhead]


def _placed(box: Box, spots: np.ndarray) -> np.ndarray:
    return pixels(box, np.minimum(court.xy_of(spots), (DEPTH, np.inf)))
