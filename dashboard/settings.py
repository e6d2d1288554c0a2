"""Streamlit's settings for the app, wherever it is started from."""

import tomllib
from typing import Any

from streamlit import config

from qball.paths import APP_ROOT


def settings() -> dict[str, Any]:
    """`.streamlit/config.toml`, under the dotted names that Streamlit takes."""
    return _flattened(tomllib.loads((APP_ROOT / ".streamlit" / "config.toml").read_text("utf-8")))


def apply_missing() -> None:
    """`streamlit run dashboard/main.py` does not find that file from another folder."""
    for name, value in settings().items():
        if not config.is_manually_set(name):
            config.set_option(name, value)


def _flattened(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in table.items():
        flat |= _flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name: value}
    return flat
