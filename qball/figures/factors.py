"""The figures of Yue et al.'s section VI, from a model: `panel_set(model, "shooting").grids()`."""

from __future__ import annotations

from functools import partial

import numpy as np
import plotly.graph_objects as go

from qball.analysis import factors, surfaces
from qball.analysis.players import Habit, Tendencies
from qball.errors import InputError
from qball.figures.courts import court_box, draw_court, pixels
from qball.figures.panels import Panel, PanelSet, Picture
from qball.figures.slide import BODY_TOP, MARGIN, Box, Slide, columns
from qball.figures.theme import LIGHT, Theme, action_colours
from qball.models.model import Model

_RINGS_FEET = (5, 10)
_DEFENDER_WORDS: dict[factors.DefenderView, tuple[str, str, str, str]] = {
    "shot_defenders": (
        "What stops a shot",
        "Where a defender makes the handler think twice, and the part of the court where that holds.",
        "handler",
        "rim",
    ),
    "lane_defenders": (
        "What stops a pass, in the lane",
        "Where a defender takes a teammate away, seen by that teammate as he faces the passer.",
        "receiver",
        "passer",
    ),
    "rim_defenders": (
        "What stops a pass, on the rim side",
        "Where a defender takes a teammate away, seen by that teammate as he faces the rim.",
        "receiver",
        "rim",
    ),
}


def panel_set(model: Model, name: str) -> PanelSet:
    """The factors of one of `qball.models.factors.PAIRS`."""
    match name:
        case "shooting" | "receiving":
            return _player_set(model, name)
        case "shot_defenders" | "lane_defenders" | "rim_defenders":
            return _defender_set(model, name)
        case "passing":
            return _pass_set(model)
        case "time":
            return _time_set(model)
    raise InputError(f"The model has no factors called {name!r}.")


def pass_map(model: Model, x: float, y: float, theme: Theme = LIGHT) -> go.Figure:
    """Where passes from a spot go, and where passes to it come from."""
    going, coming = (surfaces.above_floor(flow) for flow in factors.pass_flow(model, x, y))
    slide = Slide(
        f"Passes from and to the {surfaces.place_at(x, y)}",
        f"From here he looks to the {surfaces.where(going)}. "
        f"The ball comes from the {surfaces.where(coming)}.",
        theme,
    )
    strongest = max(going.max(), coming.max(), 1e-9)
    lefts, width = columns(2, gap=32)
    captions = ("Where passes from ✕ go", "Where passes to ✕ come from")
    for left, caption, flow in zip(lefts, captions, (going, coming), strict=True):
        box = court_box(left, BODY_TOP + 60, width)
        slide.text(left, box.top - 18, caption, size=17, bold=True)
        draw_court(slide, box, flow / strongest)
        across, down = pixels(box, np.array([x, y]))
        slide.dot(across, down, theme.text, size=20, symbol="x")
        slide.link(box, caption)
    slide.scale(MARGIN + 60, "Ordinary", f"{factors.times(strongest)} the odds")
    slide.footnote("For a teammate who stands there, beyond what the length of the pass explains")
    return slide.figure()


def _court(caption: str, surface: np.ndarray) -> Picture:
    level = np.ptp(surface) == 0  # it applies alike everywhere
    return Picture(
        caption, partial(draw_court, shares=surface / 4 if level else surfaces.highlights(surface))
    )


def _player_set(model: Model, habit: Habit) -> PanelSet:
    tendencies, panels = Tendencies(model, habit), []
    for factor in tendencies.factors():
        top = factor.leaders[0][0] if factor.leaders else model.card.players[0]
        own = _court(f"{top.name}'s own map", tendencies.surface(top.player_id))
        ranking = [(player.name, factors.times(lead)) for player, lead in factor.leaders]
        panels.append(Panel(factor.name, factor.reading, _court("The factor", factor.spots), own, ranking))
    title, doing = {
        "shooting": ("Where players shoot", "shoots when he has the ball there"),
        "receiving": ("Where players get the ball", "is passed to when he stands there"),
    }[habit]
    reading = (
        f"Every player is a mix of these {len(panels)} maps. The more of one, the more often he {doing}."
    )
    return PanelSet(
        title,
        reading,
        "× is his odds over the league's, by this factor alone. Players with little data are left out",
        panels,
    )


def _pass_set(model: Model) -> PanelSet:
    panels = [
        Panel(f.name, f.reading, _court("The passer is here", f.origins), _court("He looks here", f.targets))
        for f in factors.pass_factors(model)
    ]
    reading = "Each pair is a passing habit of the whole league, whoever has the ball."
    return PanelSet("Where passes go", reading, "Beyond what the length of the pass explains", panels, 4)


def _defender_set(model: Model, view: factors.DefenderView) -> PanelSet:
    title, reading, who, facing = _DEFENDER_WORDS[view]
    panels = [
        Panel(
            factor.name,
            factor.reading,
            Picture("A defender here…", partial(_draw_around, around=factor.around, facing=facing)),
            _court(f"…when the {who} is {'here' if np.ptp(factor.spots) else 'anywhere'}", factor.spots),
        )
        for factor in factors.defender_factors(model, view)
    ]
    return PanelSet(title, reading, f"The dot is the {who}. Percentages are for that map alone", panels, 6)


def _draw_around(slide: Slide, box: Box, around: np.ndarray, facing: str) -> None:
    """The player's own view: he looks up the page, so his right is the reader's."""
    theme, per_foot = slide.theme, box.width / np.ptp(factors.RIGHT)
    x, y = box.centre, box.top + factors.AHEAD[-1] * per_foot
    size = 11 if box.width < 350 else 15
    slide.heat(box, surfaces.highlights(around)[::-1])
    slide.frame(box)
    for feet in _RINGS_FEET:
        ring = complex(x, y) + feet * per_foot * np.exp(1j * np.linspace(0, 2 * np.pi, 73))
        slide.line(
            np.column_stack([ring.real, np.where(ring.imag > box.bottom, np.nan, ring.imag)]),
            theme.court_line,
        )
        slide.text(x + feet * per_foot + 2, y, f"{feet} ft", size=size, colour=theme.muted)
    tip = box.top + size / 2
    slide.line([(x, y), (x, tip), (x - 4, tip + 7), (x, tip), (x + 4, tip + 7)], theme.court_line)
    slide.text(x + 8, tip + size / 2, f"to the {facing}", size=size, colour=theme.muted)
    slide.dot(x, y, theme.text, size=size)


def _time_set(model: Model) -> PanelSet:
    panels = [
        Panel(
            factor.name,
            factor.reading,
            _court("When the handler is here…", factor.spots),
            Picture("…his pull towards each option", partial(_draw_curves, curves=factor.curves)),
        )
        for factor in factors.time_factors(model)
    ]
    reading = "How the urge to shoot, pass or hold changes from the moment of the catch."
    return PanelSet(
        "Time with the ball", reading, "Curves are in log-odds, where the map is strongest", panels
    )


def _draw_curves(slide: Slide, box: Box, curves: dict[str, np.ndarray]) -> None:
    actions = action_colours(slide.theme)
    colours = {"shoot": actions["shot"], "pass": actions["pass"], "hold": actions["hold"]}
    slide.key(box.left, box.top + 8, {name.capitalize(): colour for name, colour in colours.items()})
    traces = [
        {
            "x": factors.SECONDS,
            "y": curve.round(4),
            "mode": "lines",
            "line": {"color": colours[name], "width": 3},
        }
        for name, curve in curves.items()
    ]
    slide.chart(
        Box(box.left + 28, box.top + 22, box.width - 36, box.height - 42),
        {"range": [0, factors.SECONDS[-1]], "dtick": 2, "ticksuffix": " s"},
        {"rangemode": "tozero", "nticks": 5},
        traces,
    )
