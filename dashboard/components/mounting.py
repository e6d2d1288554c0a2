"""A Streamlit component around a module of `web/`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from qball import court

WEB = Path(__file__).with_name("web")
GEOMETRY = {
    "length": court.LENGTH,
    "width": court.WIDTH,
    "rim": court.RIM,
    "markings": {name: line.round(2).tolist() for name, line in court.markings().items()},
}
# Inline code cannot import its siblings, so it only fetches the module that the server has under web/.
LOADER = """
const module = await import(new URL("web/MODULE.js", location.href).href);
export default module.default;
"""


def component(module: str, styled: bool = False) -> ComponentRenderer:
    """The component that `web/<module>.js` draws, with the shared style sheet and, if `styled`, its own."""
    css = "".join((WEB / f"{name}.css").read_text("utf-8") for name in ["shared/base", *[module] * styled])
    return st.components.v2.component(
        f"qball_{Path(module).name}", js=LOADER.replace("MODULE", module), css=css
    )


def on_report(key: str, name: str, hear: Callable[[Any], object]) -> Callable[[], None]:
    """A component's callback. A report that is sent as the viewer leaves the page finds its state gone."""

    def callback() -> None:
        if key in st.session_state:
            hear(st.session_state[key][name])

    return callback
