"""Sets of factors on slides: several side by side, or one at full size."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import plotly.graph_objects as go

from qball.figures.courts import court_box
from qball.figures.slide import BODY_TOP, FOOTER_Y, MARGIN, Box, Slide, columns
from qball.figures.theme import LIGHT, Theme

EVERY_PANEL = "All panels"  # the link on a single panel
_WIDEST = 270  # two pictures of this width, one over the other, fill a slide's height
_ROW = 19
_NAMES_IN_A_COLUMN = 4


@dataclass(frozen=True)
class Picture:
    caption: str
    draw: Callable[[Slide, Box], None]


@dataclass(frozen=True)
class Ranked:
    name: str
    figure: str  # short, to fit beside the name
    in_words: str


@dataclass(frozen=True)
class Panel:
    """One factor: its pictures, and perhaps a list of names. A grid shows the first picture and the last."""

    name: str
    reading: str
    pictures: list[Picture]
    ranking: list[Ranked] = field(default_factory=list)


@dataclass(frozen=True)
class PanelSet:
    title: str
    reading: str
    footnote: str
    panels: list[Panel]
    most_across: int = 5

    def grids(self, theme: Theme = LIGHT) -> list[go.Figure]:
        """Every panel, on as few slides as will hold them; then, if they have names, all on one."""
        count = math.ceil(len(self.panels) / self.most_across)
        across = math.ceil(len(self.panels) / count)
        figures, rows = [], min(max(len(panel.ranking) for panel in self.panels), _NAMES_IN_A_COLUMN)
        for page in range(count):
            slide = self._slide(
                self.title + (f" ({page + 1} of {count})" if count > 1 else ""), self.reading, theme
            )
            lefts, width = columns(across, widest=_WIDEST)
            for left, panel in zip(lefts, self.panels[page * across :], strict=False):
                _column(slide, panel, left, width, rows)
            figures.append(slide.figure())
        if count > 1 and any(panel.ranking for panel in self.panels):
            figures.append(self._overview(theme))
        return figures

    def _overview(self, theme: Theme) -> go.Figure:
        """Every panel's first picture on one slide, over its first two names."""
        slide = self._slide(self.title, self.reading, theme)
        lefts, width = columns(math.ceil(len(self.panels) / 2), widest=_WIDEST)
        for index, panel in enumerate(self.panels):
            row, column = divmod(index, len(lefts))
            top = BODY_TOP + row * 286
            box = court_box(lefts[column], _heading(slide, panel.name, lefts[column], top, width), width)
            panel.pictures[0].draw(slide, box)
            bottom = _ranking(slide, panel.ranking[:2], box, box.bottom + 15)
            slide.link(Box(box.left, top, width, bottom - top - 8), panel.name)
        return slide.figure()

    def single(self, name: str, theme: Theme = LIGHT) -> go.Figure:
        """The panel of that name, filling a slide."""
        panel = next(panel for panel in self.panels if panel.name == name)
        slide = self._slide(f"{self.title}: {name[0].lower()}{name[1:]}", panel.reading, theme)
        lefts, width = columns(len(panel.pictures), gap=32)
        top = (BODY_TOP + FOOTER_Y - court_box(0, 0, width).height) / 2 - 36 * bool(panel.ranking)
        for left, picture in zip(lefts, panel.pictures, strict=True):
            slide.text(left, top - 18, picture.caption, size=17, bold=True, width=width + 24)
            picture.draw(slide, box := court_box(left, top, width))
        slide.link(Box(MARGIN, top, box.right - MARGIN, box.height), EVERY_PANEL)
        lefts, width = columns(max(len(panel.ranking), len(panel.pictures)))
        for place, (left, ranked) in enumerate(zip(lefts, panel.ranking, strict=False), 1):
            below = slide.text(
                left, box.bottom + 32, f"{place}. {ranked.name}", size=17, bold=True, width=width
            )
            slide.text(left, below, ranked.in_words, size=15, colour=theme.muted)
        return slide.figure()

    def _slide(self, title: str, reading: str, theme: Theme) -> Slide:
        slide = Slide(title, reading, theme)
        slide.scale(MARGIN + 42, "Weak", "Strongest in that map")
        slide.footnote(self.footnote)
        return slide


def _heading(slide: Slide, name: str, left: float, top: float, width: float) -> float:
    """Up to two lines, set on a common base. Returns the top of what goes beneath."""
    lines = len(slide.wrapped(name, 15, width, 2, bold=True))
    slide.text(left, top + 28 - (lines - 1) * 19, name, size=15, bold=True, width=width, max_lines=2)
    return top + 42


def _ranking(slide: Slide, ranking: list[Ranked], box: Box, y: float) -> float:
    for ranked in ranking:
        slide.text(box.left, y, ranked.name, size=14, width=box.width - 62)
        slide.text(box.right, y, ranked.figure, size=14, colour=slide.theme.muted, align="right")
        y += _ROW
    return y


def _column(slide: Slide, panel: Panel, left: float, width: float, rows: int) -> None:
    """`rows` is the room for names, which is the same in every column."""
    muted, first, last = slide.theme.muted, panel.pictures[0], panel.pictures[-1]
    spare = 2 * court_box(0, 0, _WIDEST - width).height - rows * _ROW
    start = BODY_TOP - 6 + max(spare / 2, 0)  # narrow columns sit in the middle of the slide
    top = _heading(slide, panel.name, left, start, width)
    if not rows:
        top = slide.text(left, top + 6, first.caption, size=13, colour=muted, width=width) - 5
    first.draw(slide, box := court_box(left, top, width))
    _ranking(slide, panel.ranking[:rows], box, box.bottom + 17)
    y = box.bottom + 17 + (rows * _ROW + 8 if rows else 0)
    top = slide.text(left, y, last.caption, size=13, colour=muted, width=width) - 5
    last.draw(slide, box := court_box(left, top, width))
    bottom = slide.text(left, box.bottom + 17, panel.reading, size=14, width=width, max_lines=4)
    slide.link(Box(left, start, width, bottom - start - 6), panel.name)
