"""What a scene answers when it is asked why, where someone should stand, or what to do."""

import textwrap
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from qball.analysis.explanations import PARTS, Explanation
from qball.analysis.explanations.reasons import whereabouts
from qball.analysis.options import Measure
from qball.analysis.placement import Placements
from qball.analysis.wording import opening, signed
from qball.api.notebook.display import Drawn
from qball.edited_scene import EditedScene
from qball.figures.scene_court import placement_figure
from qball.figures.theme import LIGHT, Theme, base_layout, label
from qball.figures.waterfall import waterfall

_LINE_LETTERS, _LINE_PIXELS = 92, 19


@dataclass(frozen=True, eq=False, repr=False)
class ExplanationView(Drawn):
    """`base`, the value in a typical half-court set, plus the `parts` is `value`. Print it for the words."""

    _explanation: Explanation
    _sentences: list[str]
    _labels: list[str]
    _facts: list[str]
    _is_gap: bool
    _marks: list[str]  # that it is scripted or simulated

    def __repr__(self) -> str:
        return " ".join(self._sentences)

    @property
    def base(self) -> float:
        return self._explanation.base

    @property
    def value(self) -> float:
        return self._explanation.value

    @property
    def parts(self) -> pd.DataFrame:
        """The Shapley value of each player, the ball and the clocks, the largest first."""
        columns = {
            "label": self._labels,
            "value": self._explanation.parts,
            "fact": list(map(opening, self._facts)),
        }
        return pd.DataFrame(columns, pd.Index(PARTS, name="part")).sort_values(
            "value", key=abs, ascending=False
        )

    def figure(self, theme: Theme = LIGHT) -> go.Figure:
        ends = ("Gap in a typical set", "Gap here") if self._is_gap else ("In a typical set", "Here")
        lines = textwrap.wrap(". ".join([*self._marks, repr(self)]), _LINE_LETTERS)
        top = _LINE_PIXELS * (len(lines) + 1.5)
        title = {
            "text": "<br>".join(map(label, lines)),
            "font": {"size": 14},
            "x": 0.02,
            "y": 0.95,
            "yanchor": "top",
        }
        figure = waterfall(self._explanation, self._labels, self._facts, ends)
        return figure.update_layout(
            base_layout(theme), title=title, width=660, height=340 + top, margin={"t": top, "b": 10, "l": 170}
        )


@dataclass(frozen=True, eq=False, repr=False)
class PlacementView(Drawn):
    """Where one player could stand. A simulated defense answers an attacker; nobody answers a defender."""

    _case: EditedScene
    _people: list[dict[str, Any]]
    _spots: Placements
    _measure: Measure
    _no_skill: str

    def __repr__(self) -> str:
        if self._no_skill:
            return "This model showed no skill, so no spot is recommended."
        if not self._spots.has_choices:
            return "No spot that he can reach is like real play."
        if self.best is None:
            return "No spot within his reach is clearly better."
        gain = self._spots.better[self._measure][2] - self._spots.own[self._measure][2]
        return f"Best {whereabouts(complex(*self.best))} ({signed(gain)})."

    @property
    def best(self) -> tuple[float, float] | None:
        """The (x, y) that is clearly better for his team than where he is, if there is one."""
        better = None if self._no_skill else self._spots.better.get(self._measure)
        return better[:2] if better else None

    @property
    def spots(self) -> pd.DataFrame:
        """A row for each spot within his reach. Trust no value that is `out_of_distribution`."""
        spots, (x, y) = self._spots, np.meshgrid(self._spots.x, self._spots.y)
        grids = {"x": x, "y": y, "out_of_distribution": spots.out_of_distribution}
        columns = [*grids.items(), *spots.values.items()]
        return pd.DataFrame({name: grid.ravel() for name, grid in columns}).dropna(ignore_index=True)

    def figure(self, theme: Theme = LIGHT) -> go.Figure:
        return placement_figure(
            self._case, self._people, self._spots, self._measure, repr(self), self.best, theme
        )


@dataclass(frozen=True, eq=False)
class SuggestedPlay:
    option: str | None  # None where none is clearly best
    expected_points: float  # of that option and the moves together
    moves: pd.DataFrame  # a row for each attacker: his velocity in feet a second, and the same in words
