"""The figures of Yue et al.'s section VI, from a model: `panel_set(model, "shooting").grids()`."""

from functools import partial

import numpy as np
import plotly.graph_objects as go

from qball.analysis import factors
from qball.analysis.factors import surfaces
from qball.analysis.players import LEAGUE, Habit, PlayerFactor, Tendencies
from qball.errors import InputError
from qball.figures.courts import court_box, draw_bubbles, draw_counts, draw_court, pixels
from qball.figures.panels import Panel, PanelSet, Picture, Ranked
from qball.figures.slide import BODY_TOP, Box, Slide, columns
from qball.figures.theme import LIGHT, Theme, action_colours, line_trace
from qball.models.model import Model
from qball.models.zones import HELD_EDGES

_RINGS_FEET = (5, 10)
_LEAST_FLOW_LOG_ODDS = 0.15  # a pass map's scale reaches this far, so that noise is not drawn as a habit
_HABIT_WORDS: dict[Habit, tuple[str, str, str]] = {
    "shooting": ("Where players shoot", "shoots when he has the ball there", "shots"),
    "receiving": ("Where players get the ball", "is passed to when he stands there", "catches"),
}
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
    region = surfaces.region_at(x, y)
    passes = factors.real_passes(model.card.zone_counts, region)
    reading = "Colour is one part of the model: how tempting a pass is, beyond what its length explains."
    if any(counts.any() for counts in passes):
        reading += " Rings are real passes."
    slide = Slide(f"Passes from and to the {region.name}", reading, theme)
    lefts, width = columns(2, gap=32)
    words = (("Where passes from ✕ go", "go to"), ("Where passes to ✕ come from", "come from"))
    for left, (caption, direction), flow, counts in zip(
        lefts, words, factors.pass_flow(model, x, y), passes, strict=True
    ):
        box, log_odds = court_box(left, BODY_TOP + 40, width), surfaces.above_floor(flow)
        strongest = max(log_odds.max(), _LEAST_FLOW_LOG_ODDS)  # each side has its own scale
        slide.text(left, box.top - 18, caption, size=17, bold=True)
        draw_court(slide, box, log_odds / strongest)
        draw_bubbles(slide, box, counts, theme.series[2], hollow=True)
        across, down = pixels(box, np.array([x, y]))
        slide.dot(across, down, theme.text, size=20, symbol="x")
        said = factors.flow_reading(log_odds, counts, direction)
        slide.text(left, box.bottom + 24, said, size=16, width=width, max_lines=3)
        slide.scale(left + 60, "Ordinary", f"{factors.times(strongest)} as tempting")
        slide.link(box, caption)
    return slide.figure()


def _court(caption: str, surface: np.ndarray) -> Picture:
    level = np.ptp(surface) == 0  # it applies alike everywhere
    return Picture(
        caption, partial(draw_court, shares=surface / 4 if level else surfaces.highlights(surface))
    )


def _player_set(model: Model, habit: Habit) -> PanelSet:
    tendencies, (title, doing, events) = Tendencies(model, habit), _HABIT_WORDS[habit]
    panels = [
        Panel(
            factor.name,
            factor.reading,
            _player_pictures(tendencies, factor, events),
            _ranking(tendencies, factor),
        )
        for factor in tendencies.factors()
    ]
    reading = (
        f"Every player is a mix of these {len(panels)} maps. The more of one, the more often he {doing}."
    )
    footnote = f"9 · 2.0× is 9 {events} in the factor's area: twice the usual for his time on the floor"
    if tendencies.events is None:
        footnote = "Train this model again to see who leads each factor"
    return PanelSet(title, reading, footnote, panels)


def _player_pictures(tendencies: Tendencies, factor: PlayerFactor, events: str) -> list[Picture]:
    """The factor; then the map, and the real shots or catches, of its first player or of the league."""
    player = factor.leaders[0][0] if factor.leaders else tendencies.players[LEAGUE]
    whose = f"{player.name}'s" if factor.leaders else "The league's"
    pictures = [
        _court("The factor", factor.spots),
        _court(f"{whose} map", tendencies.surface(player.player_id)),
    ]
    if tendencies.events is not None:
        counts = tendencies.events.counts[tendencies.row(player.player_id)]
        pictures.append(Picture(f"{whose} {events}", partial(draw_counts, counts=counts, area=factor.area)))
    return pictures


def _ranking(tendencies: Tendencies, factor: PlayerFactor) -> list[Ranked]:
    return [
        Ranked(
            player.name, f"{count} · {volume:.1f}×", f"{tendencies.counted(count)}, {volume:.1f}× the usual"
        )
        for (player, volume), count in zip(factor.leaders, factor.counts, strict=True)
    ]


def _pass_set(model: Model) -> PanelSet:
    panels = [
        Panel(
            f.name,
            f.reading,
            [_court("The passer is here", f.origins), _court("His teammate is here", f.targets)],
        )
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
            [
                Picture("A defender here…", partial(_draw_around, around=factor.around, facing=facing)),
                _court(f"…when the {who} is {'here' if np.ptp(factor.spots) else 'anywhere'}", factor.spots),
            ],
        )
        for factor in factors.defender_factors(model, view)
    ]
    return PanelSet(
        title,
        reading,
        f"The dot is the {who}. Each map is on top of what a defender's distance alone does",
        panels,
        6,
    )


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
        slide.tag(x + feet * per_foot + 3, y, f"{feet} ft", size)
    tip = box.top + size / 2
    slide.line([(x, y), (x, tip), (x - 4, tip + 7), (x, tip), (x + 4, tip + 7)], theme.court_line)
    slide.tag(x + 10, tip + size / 2, f"to the {facing}", size)
    slide.dot(x, y, theme.text, size=size)


def _time_set(model: Model) -> PanelSet:
    panels = []
    for factor in factors.time_factors(model):
        term = partial(_draw_curves, seconds=factors.SECONDS, curves=np.array([*factor.curves.values()]))
        pictures = [
            _court("When the handler is here…", factor.spots),
            Picture("…each choice grows more or less tempting", term),
        ]
        if factor.rates is not None and not np.isnan(factor.rates).all():
            middles = (HELD_EDGES[:-1] + HELD_EDGES[1:]) / 2  # the last bin has no middle, and is left out
            rates = partial(_draw_curves, seconds=middles, curves=factor.rates[:-1].T, tick_format=".0%")
            pictures.append(Picture("…he does this in the next second", rates))
        panels.append(Panel(factor.name, factor.reading, pictures))
    if model.card.zone_counts is None:
        reading = "Each map and its curves are one part of the model. They are not how often players do each."
        return PanelSet("Time with the ball", reading, "Curves are for where the map is strongest", panels)
    reading = "Where time with the ball matters to the model, and what handlers there really do as it passes."
    footnote = "Percentages are counted in the training games' half-court play, at each map's hottest place"
    return PanelSet("Time with the ball", reading, footnote, panels)


def _draw_curves(
    slide: Slide, box: Box, seconds: np.ndarray, curves: np.ndarray, tick_format: str = ""
) -> None:
    """(3, seconds) curves for shooting, passing and holding."""
    actions = action_colours(slide.theme)
    colours = {"Shoot": actions["shot"], "Pass": actions["pass"], "Hold": actions["hold"]}
    slide.key(box.left, box.top + 8, colours)
    traces = [
        line_trace(seconds, curve.round(4), colour, 3)
        for colour, curve in zip(colours.values(), curves, strict=True)
    ]
    slide.chart(
        Box(box.left + 32, box.top + 22, box.width - 40, box.height - 42),
        {"range": [0, factors.SECONDS[-1]], "dtick": 2, "ticksuffix": " s"},
        {"rangemode": "tozero", "nticks": 5, "tickformat": tick_format},
        traces,
    )
