"""The defense's answer to an edit, worked out once for all the parts of a page that show it."""

import streamlit as st

from dashboard import shell
from qball.analysis.react import reaction
from qball.edited_scene import EditedScene
from qball.scene import Scene, encode_scenes


def kept_reaction(original: Scene, edited: Scene) -> Scene | None:
    """`react.reaction`, by the model in use."""
    return _reaction(shell.model().card.fingerprint, original, edited)


def shown_scene(case: EditedScene) -> Scene:
    """`react.shown`, by the model in use."""
    return (case.react and kept_reaction(case.original, case.edited)) or case.edited


@st.cache_resource(max_entries=200, show_spinner=False, hash_funcs={Scene: encode_scenes})
def _reaction(fingerprint: str, original: Scene, edited: Scene) -> Scene | None:
    return reaction(shell.model(), original, edited)
