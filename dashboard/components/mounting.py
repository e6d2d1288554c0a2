"""A Streamlit component around a module of `web/`, and the reports that it sends back.

A component numbers its reports, and sends again every one that its data does not yet say was `received`
(`web/shared/mount.js`). So each is handled once and in order, however Streamlit merges or stops its runs.
"""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from dashboard import session_lock
from qball import court

WEB = Path(__file__).with_name("web")
GEOMETRY = {
    "length": court.LENGTH,
    "width": court.WIDTH,
    "rim": court.RIM,
    "markings": {name: line.round(2).tolist() for name, line in court.markings().items()},
}
# Inline code cannot import its siblings, so it only fetches the module that the server has under web/.
_LOADER = """
const module = await import(new URL("web/MODULE.js", location.href).href);
export default module.default;
"""


@dataclass
class Inbox:
    """Of one component, for one viewer."""

    id: str = field(default_factory=lambda: uuid4().hex)  # reports from before a restart carry another id
    received: int = 0  # the number of the last report that was handled
    # A new run starts while the old one ends.
    _lock: AbstractContextManager[Any] = field(default_factory=session_lock.current)
    _handled_in: threading.Thread | None = None

    def deliver(self, sent: Any, on_report: Callable[[Any], object]) -> bool:
        """Handle new reports, and say if there were any. An interrupted one waits for the next run."""
        reports = sent["reports"] if sent and sent["inbox"] == self.id else []
        with self._lock:
            new = [(number, report) for number, report in reports if number > self.received]
            for number, report in new:
                self._handled_in = threading.current_thread()
                try:
                    on_report(report)
                except Exception:  # not Streamlit's interruptions; a report that fails would fail again
                    self.received = number
                    raise
                self.received = number
        return bool(new)

    def was_overtaken(self) -> bool:
        """True once after another run handled a report: this one may have drawn the page without it."""
        with self._lock:
            thread, self._handled_in = self._handled_in, None
        return thread not in (None, threading.current_thread())


def component(
    module: str, base_style: bool = True, isolated: bool = True, extends: tuple[str, ...] = ()
) -> ComponentRenderer:
    """What `web/<module>.js` draws, with the shared style sheet, those of what it `extends`, and its own."""
    sheets = [WEB / f"{name}.css" for name in [*["shared/base"] * base_style, *extends, module]]
    css = "".join(sheet.read_text("utf-8") for sheet in sheets if sheet.exists())
    name, script = f"qball_{Path(module).name}", _LOADER.replace("MODULE", module)
    return st.components.v2.component(name, js=script, css=css, isolate_styles=isolated)


def mount(
    module: str,
    key: str,
    data: dict[str, Any],
    on_report: Callable[[Any], object] | None = None,
    **style: Any,
) -> list[Any]:
    """Draw a component. `on_report` gets its reports before the page runs; without it they are returned."""
    inbox, returned = st.session_state.setdefault(f"{key}_inbox", Inbox()), list[Any]()

    def deliver_early() -> None:
        if on_report:  # the state is gone if the report was sent as the viewer left the page
            inbox.deliver(st.session_state.get(key, {}).get("sent"), on_report)

    data = data | {"inbox": inbox.id, "received": inbox.received}
    sent = component(module, **style)(key=key, data=data, on_sent_change=deliver_early).get("sent")
    if (inbox.deliver(sent, on_report or returned.append) or inbox.was_overtaken()) and on_report:
        st.rerun()
    return returned
