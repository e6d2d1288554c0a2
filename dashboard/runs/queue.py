"""The server's one queue of simulations.

Each runs on its own page's thread, but only one at a time, and for one step: then it goes to the back of
the queue. So a short simulation never waits for a long one to end, and drags come before them all.
"""

import threading
from collections import deque
from collections.abc import Callable
from typing import TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard import live

_Result = TypeVar("_Result")
Pause = Callable[[], None]
# Someone who never stops dragging only slows the others' simulations: one step is taken after this long.
LONGEST_WAIT_SECONDS = 0.25


class Turns:
    """A lock that is given in the order in which it was asked for. Python's own promises no order."""

    def __init__(self) -> None:
        self._waiting: deque[int] = deque()
        self._changed = threading.Condition()

    def take(self) -> None:
        with self._changed:
            self._waiting.append(threading.get_ident())
            self._changed.wait_for(lambda: self._waiting[0] == threading.get_ident())

    def leave(self) -> None:
        with self._changed:
            if threading.get_ident() in self._waiting:
                self._waiting.remove(threading.get_ident())
            self._changed.notify_all()


_turns = Turns()


def in_turn(work: Callable[[Pause], _Result]) -> _Result:
    """`work(pause)`, which must call `pause` between its steps. A page that has moved on stops there."""

    def pause() -> None:
        _turns.leave()
        if get_script_run_ctx(suppress_warning=True):
            st.session_state.get("simulation")  # any read of the state ends a run that is out of date
        _turns.take()
        live.wait_for_drags(LONGEST_WAIT_SECONDS)

    try:
        pause()
        return work(pause)
    finally:
        _turns.leave()
