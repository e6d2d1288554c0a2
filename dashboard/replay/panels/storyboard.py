"""The possession as a slide, to download or present."""

import streamlit as st

from dashboard import shell
from dashboard.components import slides
from dashboard.replay.panels import dialogs
from dashboard.replay.playhead import Playhead


@st.dialog("Storyboard", width="large", on_dismiss=dialogs.close)
def dialog(playhead: Playhead) -> None:
    clip = playhead.clip
    if not len(clip.scenes):
        st.info("Nobody holds the ball in this possession, so it has no story to tell. Open another.")
        return
    if "storyboard" not in playhead.sent:
        from qball.figures.storyboard import storyboard

        with st.spinner("Drawing…"):
            [playhead.sent["storyboard"]] = slides.pack([storyboard(clip, shell.model().score(clip.scenes))])
    slides.show([playhead.sent["storyboard"]], "storyboard")
