"""How Jupyter comes to show a view as its figure."""

from abc import ABC, abstractmethod
from typing import Any

import plotly.graph_objects as go

from qball.figures.theme import LIGHT, Theme


class Drawn(ABC):
    @abstractmethod
    def figure(self, theme: Theme = LIGHT) -> go.Figure:
        """To restyle, add to or save. `qball.figures.theme.DARK` is the other theme."""

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return self.figure()._repr_mimebundle_(**options)


class Slides(list[go.Figure]):
    """A list of figures, which Jupyter shows one under another."""

    def _ipython_display_(self) -> None:
        for figure in self:
            figure.show()
