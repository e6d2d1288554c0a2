"""The column beside the court: a switch between its panels, and the buttons that share a play."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import streamlit as st

from dashboard import address, shell
from dashboard.replay.panels import dialogs, listing, playlists, saving, storyboard
from dashboard.replay.state import Viewer
from qball.errors import QBallError

# Each is a module with `show(viewer)`, imported when first opened, so the first paint pays for none.
PANELS = {"Game": "", "Find": "find", "Similar": "similar", "Review": "review", "Saved": "playlists"}


def show(viewer: Viewer, game_panel: Callable[[Viewer], None]) -> None:
    state = st.session_state
    st.html(Path(__file__).with_name("style.css"))
    with st.container(key="panel_bar"):
        panel = shell.switch(
            "Panel", width="stretch", wrap=False, **address.current().widget("panel", list(PANELS))
        )
    state[listing.LISTED], changes = [], saving.changes()
    if changes.problem:
        st.error(shell.plain(changes.problem))
        changes.problem = ""
    with st.container(key="panel_body", gap="xsmall"):
        try:
            module = PANELS[panel or "Game"]
            (import_module(f"dashboard.replay.panels.{module}").show if module else game_panel)(viewer)
        except QBallError as error:
            shell.show_error(error)
    if not playlists.queued_scene(viewer):
        _share(viewer, [] if panel == "Saved" else state[listing.LISTED])
    viewer.starts_list, page = False, address.current()
    item_id = playlists.queued_item_id(viewer) if panel == "Saved" or playlists.queued_scene(viewer) else 0
    page.state = replace(page.state, item=item_id)
    dialogs.show()


def _share(viewer: Viewer, listed: Sequence[listing.Row]) -> None:
    with st.container(horizontal=True, gap="xsmall", wrap=False, key="panel_share"):
        if shell.can_change_library():
            _button(
                "Add to playlist", "playlist_add", lambda: saving.attempt(lambda: saving.add(viewer, listed))
            )
        _button(
            "Storyboard",
            "view_week",
            lambda: dialogs.ask(storyboard.dialog, viewer.position.clip, viewer.sent),
        )


def _button(label: str, icon: str, on_click: Callable[[], None]) -> None:
    st.button(label, icon=f":material/{icon}:", size="small", width="stretch", on_click=on_click)
