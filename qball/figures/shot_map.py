"""Where the shots of a play's simulated runs came from."""

import plotly.graph_objects as go

from qball import court
from qball.analysis.runs import PlayedOut, words
from qball.figures.floor import Floor, worth_colour
from qball.figures.theme import LIGHT, Theme, label

_PIXELS_A_FOOT = 10.0
_KEY_PIXELS = 64


def shot_map(played: PlayedOut, theme: Theme = LIGHT) -> go.Figure:
    shots, names = played.summary.shots, played.names
    floor = Floor(theme, max(court.HALF_COURT, *shots["x"].tolist(), 0), _PIXELS_A_FOOT)
    dots = {
        "type": "scatter",
        "name": "Shots",
        "mode": "markers",
        "x": shots["x"].round(2).tolist(),
        "y": shots["y"].round(2).tolist(),
        "marker": {"size": 11, "opacity": 0.75, "color": [worth_colour(each) for each in shots["points"]]},
        "hovertext": [
            label(f"Run {s.run}: {names[s.slot]}, worth {s.points:.2f}") for s in shots.itertuples()
        ],
        "hoverinfo": "text",
    }
    shares = (
        ", ".join(f"{each.name} {each.share:.0%}" for each in listed if each.runs)
        for listed in (words.finishes(played), words.shooters(played))
    )
    points, source = words.headline(played)
    layout = floor.layout(f"{points:.2f} expected points, {source}", [words.spread(played)], _KEY_PIXELS)
    key = floor.key(*shares, "A dot is a simulated shot: blue is worth less, and red more.")
    return go.Figure([floor.markings(), dots, key], layout)
