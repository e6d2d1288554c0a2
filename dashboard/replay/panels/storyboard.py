"""The possession as a slide, to download or present."""

import streamlit as st

from dashboard import shell
from dashboard.components import slides
from dashboard.replay.panels import dialogs
from qball.analysis.replay import Clip


@st.dialog("Storyboard", width="large", on_dismiss=dialogs.close)
def dialog(clip: Clip, sent: dict[object, str]) -> None:
    if not len(clip.scenes):
        st.info("Nobody holds the ball in this possession, so it has no story to tell. Open another.")
        return
    if "storyboard" not in sent:
        from qball.figures.storyboard import storyboard

        with st.spinner("Drawing…"):
            [sent["storyboard"]] = slides.pack([storyboard(clip, shell.model().score(clip.scenes))])
    slides.show([sent["storyboard"]], "storyboard", in_dialog=True)
