"""Where the app's own files, the user's library and the model bundle are."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the dashboard and assets inside the package; a checkout has them beside it.
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
ASSETS = APP_ROOT / "assets"


def library_folder() -> Path:
    """`QBALL_LIBRARY`, or the user's data folder."""
    return Path(os.environ.get("QBALL_LIBRARY") or user_data_path("qball", appauthor=False)).expanduser()


def model_folder() -> Path:
    """`QBALL_MODEL`, or the shipped bundle."""
    return Path(os.environ.get("QBALL_MODEL") or ASSETS / "model").expanduser()
