"""The alternative to the live court, at its best: a Streamlit fragment that rescores and redraws with Plotly.

Plotly's points cannot be dragged, so a bare component hands over the pointer, one position at a time. Only
the fragment reruns, the court's lines are one trace, and the figure is a dict. `benchmarks.court` runs it.
"""

from typing import Any

import numpy as np
import streamlit as st

from dashboard import shell
from qball import court
from qball.analysis.edits import moved
from qball.analysis.replay import clip_of, scene_numbers
from qball.figures.courts import court_lines
from qball.scene import TEAMMATES, Scene

POINTER = """
export default function ({ setStateValue }) {
  window.sendPointer = (pointer) => setStateValue("pointer", pointer);
}
"""


@st.cache_resource
def first_scene(game_id: str) -> Scene:
    clip = clip_of(*shell.open_game(game_id), 0)
    return clip.scenes.scene(len(clip.scenes) // 2)


def figure(scene: Scene, sequence: int) -> dict[str, Any]:
    [numbers] = scene_numbers(shell.model(), [scene])
    spots = np.array([(player.x, player.y) for player in scene.offense + scene.defense])
    start, ends = spots[scene.handler], [court.RIM, *spots[TEAMMATES[scene.handler]]]
    traces: list[dict[str, Any]] = [{"x": court_lines()[:, 0], "y": court_lines()[:, 1], "mode": "lines"}]
    for end, probability in zip(ends, numbers["probability"], strict=False):
        x, y = np.linspace(start, end, 3).T
        text = ["", f"{probability:.0%}", ""]
        traces.append(
            {"x": x, "y": y, "text": text, "mode": "lines+text", "line": {"width": 1 + 20 * probability}}
        )
    traces.append({"x": spots[:, 0], "y": spots[:, 1], "mode": "markers", "marker": {"size": 28}})
    layout = {"title": {"text": f"{sequence}"}, "showlegend": False, "template": "none", "height": 520}
    return {"data": traces, "layout": layout}


@st.fragment
def draggable(scene: Scene) -> None:
    pointer = pointer_source(key="pointer", on_pointer_change=lambda: None).pointer or {
        "sequence": 0,
        "feet": 0,
    }
    defender = scene.defense[0]
    dragged = moved(scene, 5, defender.x + pointer["feet"], defender.y)
    st.plotly_chart(
        figure(dragged, pointer["sequence"]), key="court", theme=None, config={"staticPlot": True}
    )


if __name__ == "__main__":
    pointer_source = st.components.v2.component("pointer", js=POINTER)
    draggable(first_scene(st.query_params["game"]))
