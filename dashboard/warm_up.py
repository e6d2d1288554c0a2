"""Get the first page ready while the browser is still loading Streamlit."""

import gc
import importlib
import threading
from contextlib import suppress

from streamlit import delta_generator

from dashboard import shell
from dashboard.replay.state import default_game_id
from qball.errors import QBallError

# Replay's own modules. None may import torch, which can take many seconds on a cold disk.
FIRST_PAGE = ("dashboard.replay.court", "dashboard.replay.panels.column", "dashboard.draw.opening")


def start() -> None:
    gc.disable()  # imports leave almost no garbage, and looking for it takes a quarter of their time
    # Or the first element asks whether this is a REPL, which resolves the path of every module of torch.
    delta_generator._use_warning_has_been_displayed = True
    threading.Thread(target=_load, name="warm-up", daemon=True).start()


def _load() -> None:
    """In the order in which the page needs them. The page meets the same errors, and shows them."""
    try:
        for module in FIRST_PAGE:
            importlib.import_module(module)
        with suppress(QBallError):
            shell.open_game(default_game_id())
        with suppress(QBallError):
            shell.model()
    finally:
        gc.enable()
