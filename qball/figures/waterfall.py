"""An explanation as a waterfall, from what is typical down to the value here."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from qball.analysis.explanations import Explanation
from qball.analysis.wording import number, opening, signed
from qball.figures.theme import label

# Red raises and blue lowers, as in SHAP's own plots and the court's halos. They read on light and dark.
RAISES, LOWERS, TOTAL = "#e2452f", "#2f80dd", "#8a93a3"
_DECIMALS = 3
_BAR = 0.7  # of a row's height
_LEAST_SPAN = 0.06  # points: any narrower, and noise would look like a finding
_ROOM = 0.3  # of the span, on each side, for the bars' numbers


def waterfall(
    explanation: Explanation, labels: Sequence[str], facts: Sequence[str], ends: tuple[str, str]
) -> go.Figure:
    """Largest parts first. `labels` and `facts` are each part's, and `ends` name the base and the value.

    Type and paper are left to the template, so that the figure follows a page's theme.
    """
    order = np.argsort(-np.abs(explanation.parts), kind="stable")
    parts = explanation.parts[order]
    running = explanation.base + np.r_[0, parts.cumsum()]
    rows = np.arange(len(parts) + 2)
    middle, span = (running.min() + running.max()) / 2, max(np.ptp(running), _LEAST_SPAN)
    totals = [explanation.base, explanation.value]
    steps = go.Scatter(
        x=[x for total in running.tolist() for x in (total, total, None)],
        y=[y for row in rows[:-1].tolist() for y in (row + _BAR / 2, row + 1 - _BAR / 2, None)],
        mode="lines",
        line={"color": TOTAL, "width": 1},
        hoverinfo="skip",
    )
    bars = go.Bar(
        base=running[:-1].tolist(),
        x=parts.tolist(),
        y=rows[1:-1].tolist(),
        orientation="h",
        width=_BAR,
        marker={"color": [RAISES if part > 0 else LOWERS for part in parts], "line": {"width": 0}},
        text=[signed(part, _DECIMALS) for part in parts],
        textposition="outside",
        textfont={"size": 12},
        constraintext="none",
        cliponaxis=False,
        hovertext=[label(opening(facts[part])) for part in order],
        hoverinfo="text",
    )
    marks = go.Scatter(
        x=totals,
        y=[0, int(rows[-1])],
        mode="markers+text",
        marker={"color": TOTAL, "size": 9, "symbol": "diamond"},
        text=[f"<b> {number(total, _DECIMALS)} </b>" for total in totals],
        textposition=["middle left" if total > middle else "middle right" for total in totals],
        textfont={"size": 13},
        cliponaxis=False,
        hoverinfo="skip",
    )
    first, last = (f"<b>{label(end)}</b>" for end in ends)
    layout = {
        "showlegend": False,
        "margin": {"l": 0, "r": 4, "t": 0, "b": 0},
        "xaxis": {
            "range": [middle - span * (0.5 + _ROOM), middle + span * (0.5 + _ROOM)],
            "visible": False,
            "fixedrange": True,
        },
        "yaxis": {
            "range": [rows[-1] + 0.6, -0.6],
            "tickvals": rows.tolist(),
            "ticktext": [first, *(label(labels[part]) for part in order), last],
            "tickfont": {"size": 13},
            "automargin": True,
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        },
    }
    return go.Figure([steps, bars, marks], layout)
