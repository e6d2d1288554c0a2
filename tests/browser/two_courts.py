"""A page that uses the still court as a caller would: one to edit, beside a read-only one with overlays."""

import numpy as np
import streamlit as st

from dashboard import server, shell
from dashboard.court.still import HeatMap, still_court
from qball.analysis.replay import clip_of
from qball.scene import encode_scenes


def main():
    st.set_page_config(layout="wide")
    clip = clip_of(*shell.open_game("demo"), 0)
    original = clip.scene(clip.scored_rows[len(clip.scored_rows) // 2])
    state = st.session_state
    state.setdefault("scene", original)
    state.setdefault("selected", None)
    if st.button("Start again"):
        state.scene = original
    x, y = np.arange(1.0, 47, 2), np.arange(1.0, 50, 2)
    values = 1 + np.sin(x / 9) * np.cos(y / 7)[:, None] / 5
    values[:, 18:] = np.nan
    left, right = st.columns(2)
    with left:
        still_court(
            state.scene,
            key="edited",
            original=original,
            on_edit=lambda edit: state.update(scene=edit.scene, selected=edit.selected),
            selected=state.selected,
            title="<b>Edited</b>",
            note="Scripted",
        )
    with right:
        still_court(
            original,
            key="original",
            editable=False,
            title="Original",
            option="shoot",
            headline_option=True,
            halos=np.linspace(-0.2, 0.1, 10),
            suggestions=np.full((5, 2), -6.0),
            heat=HeatMap(x, y, values, 1.0, greyed=np.broadcast_to(x > 30, values.shape), best=(15, 3)),
        )
    st.text(f"selected {state.selected}")
    st.code(encode_scenes(state.scene).decode(), language=None)


app = st.App(main, **server.OPTIONS)
