"""The parts of a court outside the app: the floor, the ten players, and a line for each option.

The axes are the tables' `x` and `y`, in feet, so that a reader can add traces of his own.
"""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from plotly.colors import sample_colorscale

from qball import court
from qball.analysis.options import receiver_of
from qball.analysis.replay.guarding import Guarding
from qball.analysis.wording import signed
from qball.figures.courts import court_lines
from qball.figures.theme import Theme, base_layout, label
from qball.figures.waterfall import LOWERS, RAISES, TOTAL
from qball.game import NOBODY
from qball.scene import TEAMMATES

Trace = dict[str, Any]

KEY = "Numbers and colours are expected points. A wider line is likelier within a second."
MATCHUPS_KEY = "Dots join a defender to his man. Orange is a switch, and green is help."
SCRIPTED = "Scripted, not a real game"
APRON_FEET = 4.0  # room for an inbounder, and for the name of a man in the corner
TITLE_PIXELS, _SUBTITLE_PIXELS = 62, 17
TOKEN_FEET = 2.6  # across
_WORTH_POINTS = (0.8, 1.2)  # the blue and the red end of the scale, as in the app
_WORTH_COLOURS = sample_colorscale([[0, LOWERS], [0.5, TOTAL], [1, RAISES]], 21)
_WIDTH_POWER = 0.75  # most of the chance goes to holding, so the passes' small ones are spread out
_FONT_PIXELS = 12
_LETTER_PIXELS, _LINE_PIXELS = 6.6, 15.0
_BOXES_A_LINE, _LINE_HALF_FEET = 16, 0.2
_DIRECTIONS = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (0.8, 0.8), (0.8, -0.8), (-0.8, 0.8), (-0.8, -0.8)])


@dataclass(frozen=True)
class Floor:
    theme: Theme
    depth_feet: float  # shown, from the attacked baseline
    pixels_a_foot: float

    @property
    def size(self) -> np.ndarray:
        """Its width and height in pixels, with the apron."""
        return (np.array([self.depth_feet, court.WIDTH]) + 2 * APRON_FEET) * self.pixels_a_foot

    def layout(
        self, title: str, facts: Sequence[str], below_pixels: float, story: str = ""
    ) -> dict[str, Any]:
        """Of a figure with the floor under a title, and `below_pixels` left for more."""
        (width, height), theme = self.size.tolist(), self.theme
        lines = [*textwrap.wrap(story, int(width / _LETTER_PIXELS)), "  ·  ".join(filter(None, facts))]
        top = TITLE_PIXELS + _SUBTITLE_PIXELS * (len(lines) - 1)
        subtitle = {
            "text": "<br>".join(map(label, lines)),
            "font": {"size": 13, "color": theme.muted},
        }
        fitting = int(width / 9.5)  # letters of the title
        heading = label(title if len(title) <= fitting else f"{title[: fitting - 1]}…")
        left = APRON_FEET * self.pixels_a_foot / width
        hidden = {"visible": False, "fixedrange": True}
        return base_layout(theme) | {
            "width": width,
            "height": top + height + below_pixels,
            "margin": {"l": 0, "r": 0, "t": top, "b": below_pixels, "autoexpand": False},
            "title": {"text": f"<b>{heading}</b>", "font": {"size": 16}, "subtitle": subtitle, "x": left},
            "hovermode": "closest",
            "modebar": {"remove": ["select", "lasso", "zoom", "pan"]},
            "xaxis": hidden | {"range": [-APRON_FEET, self.depth_feet + APRON_FEET]},
            "yaxis": hidden | {"range": [court.WIDTH + APRON_FEET, -APRON_FEET]},
        }

    def markings(self) -> Trace:
        lines = np.vstack([court_lines(), court.turned(court_lines())])
        lines[lines[:, 0] > self.depth_feet] = np.nan
        return stroke(lines, self.theme.court_line, 1)

    def key(self, *lines: str) -> Trace:
        """Small print under the floor."""
        font = {"size": _FONT_PIXELS, "color": self.theme.muted}
        words = {
            "mode": "text",
            "text": ["<br>".join(map(label, lines))],
            "textposition": "bottom right",
            "textfont": font,
        }
        return {**words, **_xy([(0, court.WIDTH + APRON_FEET)]), "cliponaxis": False, "hoverinfo": "skip"}

    def option_lines(self, xy: np.ndarray, handler: int, numbers: dict[str, Any] | None) -> list[Trace]:
        """Always six, as an animation needs. `numbers` is one of `shown_numbers`; a hold is a ring."""
        if numbers is None:  # of no width rather than empty, for which a playing figure keeps its last line
            return [stroke(xy[:2], TOTAL, 0)] * 6
        turn = np.linspace(0, 2 * np.pi, 25)
        ring = xy[handler] + np.column_stack([np.cos(turn), np.sin(turn)]) * TOKEN_FEET * 0.62
        lines = []
        for column, option in enumerate(numbers["options"]):
            chance, points = numbers["probability"][column], numbers["points"][column]
            width = 1 + self.pixels_a_foot * chance**_WIDTH_POWER / (3 if option == "hold" else 1)
            path = ring if option == "hold" else np.array([xy[handler], _target(option, xy)])
            lines.append(stroke(path, worth_colour(points), round(width, 1)) | {"name": option})
        return lines

    def matchup_lines(self, xy: np.ndarray, guarding: Guarding, row: int, handler: int) -> list[Trace]:
        """Always three: from each defender to his man, the switches among those, and the help on the ball."""
        men, switched, helper = guarding.defenders[row], guarding.switched[row], guarding.helper[row]
        pairs = np.column_stack([men, np.arange(5)])
        kinds = (
            ("Matchups", pairs[(men != NOBODY) & ~switched], self.theme.muted, 1.5, "dot"),
            ("Switch", pairs[switched], self.theme.series[4], 3.5, "solid"),
            ("Help", [(helper, handler)] * int(helper != NOBODY), self.theme.series[3], 3.5, "solid"),
        )
        lines = []
        for name, ends, colour, width, dash in kinds:
            points = [point for pair in ends for point in (*xy[list(pair)], (np.nan, np.nan))]
            line = stroke(np.array(points or xy[:2]), colour, width * bool(points), dash)
            lines.append(line | {"name": name})
        return lines

    def tokens(self, xy: np.ndarray, ball: np.ndarray, people: Sequence[dict[str, Any]]) -> list[Trace]:
        """The defense, the offense and the ball. `xy` is (10, 2), and `people` are of `tokens.people`."""
        theme, size = self.theme, TOKEN_FEET * self.pixels_a_foot
        sides = (
            ("Defense", slice(5, 10), theme.paper, theme.text),
            ("Offense", slice(5), theme.text, theme.paper),
        )
        traces: list[Trace] = [
            {
                **_xy(xy[five]),
                "name": name,
                "mode": "markers+text",
                "marker": {"size": size, "color": fill, "line": {"color": theme.text, "width": 1.2}},
                "text": [label(person["jersey"]) for person in people[five]],
                "textfont": {"color": ink, "size": size * 0.46, "weight": 700},
                "hovertext": [label(person["name"]) for person in people[five]],
                "hovertemplate": "%{hovertext}<br>x %{x:.1f}, y %{y:.1f}<extra></extra>",
            }
            for name, five, fill, ink in sides
        ]
        marker = {"size": size * 0.46, "color": theme.series[4], "line": {"color": theme.text, "width": 1}}
        return [
            *traces,
            {**_xy([ball]), "name": "Ball", "mode": "markers", "marker": marker, "hoverinfo": "skip"},
        ]

    def captions(
        self,
        xy: np.ndarray,
        people: Sequence[dict[str, Any]],
        handler: int,
        numbers: dict[str, Any] | None,
        before: dict[str, Any] | None = None,
    ) -> Trace:
        """Each attacker's name over what a pass to him is worth, and the shot's worth at the rim.

        `before` are the numbers of the scene before its edits.
        """
        # The sixth caption is the rim's.
        names, worths, hints = [*(person["short"] for person in people[:5]), ""], [""] * 6, [""] * 6
        if numbers:
            places = [5, *TEAMMATES[handler], handler]
            for place, worth, chance in zip(
                places, _worths(numbers, before), numbers["probability"], strict=True
            ):
                worths[place], hints[place] = worth, f"{chance:.0%} likely"
        lines = [list(filter(None, pair)) for pair in zip(names, worths, strict=True)]
        texts = [
            label(name) + "<br>" * bool(name and worth) + f"<b>{worth}</b>"
            for name, worth in zip(names, worths, strict=True)
        ]
        halo = ", ".join([f"0 0 3px {self.theme.paper}"] * 4)
        return {
            **_xy(self._clear_places(lines, xy, handler if numbers else None)),
            "name": "Captions",
            "mode": "text",
            "text": texts,
            "textfont": {"size": _FONT_PIXELS, "color": self.theme.text, "shadow": halo},
            "hovertext": hints,
            "hoverinfo": "text",
        }

    def _clear_places(self, lines: list[list[str]], xy: np.ndarray, handler: int | None) -> np.ndarray:
        """Where each caption covers least of the players, the `handler`'s lines and earlier captions."""
        spots, far_corner = (
            np.vstack([xy[:5], court.RIM]),
            np.array([self.depth_feet, court.WIDTH]) + APRON_FEET,
        )
        # Obstacles are boxes, as centres and half sizes. A line is a row of small ones.
        rays = np.linspace(xy[handler or 0], spots, 0 if handler is None else _BOXES_A_LINE)
        on_lines = rays.reshape(-1, 2)
        centres = np.array([*xy, *on_lines])
        halves = np.repeat([[TOKEN_FEET / 2] * 2, [_LINE_HALF_FEET] * 2], [len(xy), len(on_lines)], axis=0)
        for spot, words in zip(spots, lines, strict=True):
            letters = max(map(len, words), default=0)
            half = np.array([letters * _LETTER_PIXELS, len(words) * _LINE_PIXELS]) / 2 / self.pixels_a_foot
            places = (spot + _DIRECTIONS * (half + TOKEN_FEET * 0.65)).clip(
                half - APRON_FEET, far_corner - half
            )
            overlap = (half + halves - np.abs(places[:, None] - centres)).clip(
                0, 2 * np.minimum(half, halves)
            )
            clearest = places[overlap.prod(axis=2).sum(axis=1).round(1).argmin()]
            centres, halves = np.vstack([centres, clearest]), np.vstack([halves, half])
        return centres[-len(spots) :]


def stroke(points: np.ndarray, colour: str, width: float, dash: str = "solid") -> Trace:
    """A line through (n, 2) points, broken at NaN."""
    pen = {"color": colour, "width": width, "dash": dash, "simplify": False}
    return {**_xy(points), "mode": "lines", "line": pen, "hoverinfo": "skip"}


def _xy(points: Any) -> Trace:
    x, y = np.asarray(points, np.float64).round(3).T.tolist()
    return {"type": "scatter", "x": x, "y": y}


def _worths(numbers: dict[str, Any], before: dict[str, Any] | None) -> Iterator[str]:
    """Each option's points, as in "Shoot 1.12 (+0.20)". A change is that of the figures as shown."""
    was = dict(zip(before["options"], before["points"], strict=True)) if before else {}
    for column, (option, points) in enumerate(zip(numbers["options"], numbers["points"], strict=True)):
        name = {"shoot": "Shoot ", "hold": f"{numbers.get('hold', 'Hold')} "}.get(option, "")
        gap = round(points, 2) - round(was.get(option, points), 2)
        yield (
            f"{name}{points:.2f}" + f" ({signed(gap)})" * bool(gap) + " ★ best" * (column == numbers["best"])
        )


def _target(option: str, xy: np.ndarray) -> np.ndarray:
    receiver = receiver_of(option)
    return np.array(court.RIM) if receiver is None else xy[receiver]


def worth_colour(points: float) -> str:
    return _WORTH_COLOURS[round(np.interp(points, _WORTH_POINTS, (0, len(_WORTH_COLOURS) - 1)))]
