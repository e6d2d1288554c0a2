"""What every page shares: the look, the library, the model, and what a viewer may do."""

from __future__ import annotations

import gc
import re
import threading
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

from dashboard import access
from qball.errors import LibraryError, QBallError
from qball.game import Game, Plays
from qball.library.saved import SavedWork
from qball.library.store import DEMO_GAME_ID, Library
from qball.paths import model_folder

if TYPE_CHECKING:
    from qball.models.bundle import Model

LOADING = "Loading the model…"
# A whole 25 Hz game is about 15 MB of arrays: enough for a playlist to hop between games without rereading.
OPEN_GAMES = 6
_MAY_CHANGE = "may_change"  # in the session state

# Controls that look the same on every page. The small switch fits the column beside Replay's court.
switch = partial(st.segmented_control, required=True, label_visibility="collapsed")
small_switch = partial(switch, width="stretch", size="small", wrap=False)
download_button = partial(st.download_button, on_click="ignore", icon=":material/download:")

_model_lock = threading.Lock()
_games_lock = threading.Lock()
_loaded_models: set[Path] = set()


def plain(text: object) -> str:
    """`text` as Markdown that shows exactly that text, on one line."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Streamlit finds :emoji: and web addresses after escapes are read. A word joiner breaks them up.
    return re.sub(r"(\\[:@]|www)(?=\S)(?!\d\d\b)", "\\1\u2060", escaped)


def show_error(error: Exception) -> bool:
    """Say what went wrong, without a traceback. Streamlit has already logged an unexpected one."""
    if isinstance(error, QBallError):
        st.error(plain(error))
    else:
        st.error("Something went wrong. Reload the page; the details are in the terminal that runs Q-Ball.")
    return True


def can_change_library() -> bool:
    """Whether this viewer may import, download, remove, cancel and save."""
    if headers := st.context.headers:
        # Streamlit gives no address for a connection from this computer.
        st.session_state[_MAY_CHANGE] = access.may_change(st.context.ip_address or "127.0.0.1", headers)
    # A run can outlast its connection, and then goes by what was known of the viewer.
    return st.session_state.get(_MAY_CHANGE, not (access.serving or access.is_read_only()))


def if_may_change(advice: str) -> str:
    """Advice to add or save something, which is left out for a viewer who cannot."""
    return advice if can_change_library() else ""


def require_change_rights() -> None:
    """Called by every change, whatever the page showed."""
    if not can_change_library():
        raise LibraryError(why_read_only())


def why_read_only() -> str:
    if access.is_read_only():
        return "Q-Ball was started with --read-only, so the library cannot be changed here."
    return (
        "Only someone at the computer that runs Q-Ball can change the library, "
        "unless it is started with --allow-changes."
    )


def library() -> Library:
    return Library()


def saved_work() -> SavedWork:
    return SavedWork(library().folder, require_change_rights)


def game_titles() -> dict[str, str]:
    """By id: the library's games, then the demo."""
    return {info.game_id: info.title for info in library().games()} | {DEMO_GAME_ID: "Scripted demo"}


def revision(game_id: str) -> str:
    """Changes whenever the stored game does. The demo never changes."""
    return "" if game_id == DEMO_GAME_ID else library().info(game_id).revision


def open_game(game_id: str) -> tuple[Game, Plays]:
    """A stored game or the demo, read once for all viewers and again when it changes. Do not modify it."""
    with _games_lock:
        return _read_game(library().folder, game_id, revision(game_id))


@lru_cache(OPEN_GAMES)
def _read_game(folder: Path, game_id: str, revision: str) -> tuple[Game, Plays]:
    return library().load(game_id, keyed=True)


def model() -> Model:
    """The model. The first call imports torch, which takes seconds: draw what you can before it."""
    with _model_lock:
        import torch

        from qball.models.bundle import load_model

        if not _loaded_models:
            # Torch's threads spin while they wait for each other: beside a busy browser, 15 times slower.
            torch.set_num_threads(1)
        loaded = load_model()
        if not _loaded_models:
            gc.freeze()  # or every full collection walks torch's objects, and stalls a drag for over 100 ms
        _loaded_models.add(model_folder())
    return loaded


def model_is_ready() -> bool:
    """Whether `model()` would return at once."""
    return model_folder() in _loaded_models
