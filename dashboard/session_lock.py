"""One lock around a viewer's state, for all of his runs.

Streamlit starts a run while the last is still ending, and gives each a lock of its own around the state that
they share. So a quick click can fail with "dictionary changed size during iteration".
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from weakref import WeakValueDictionary

from streamlit.runtime.scriptrunner import script_runner
from streamlit.runtime.state import SafeSessionState, SessionState, get_session_state

_locks: WeakValueDictionary[int, threading.RLock] = WeakValueDictionary()  # by the id of the state


class _SharedState(SafeSessionState):
    def __init__(self, state: SessionState, yield_callback: Callable[[], None]) -> None:
        super().__init__(state, yield_callback)
        object.__setattr__(self, "_lock", _locks.setdefault(id(state), self._lock))


def install() -> None:
    script_runner.SafeSessionState = _SharedState  # type: ignore[misc]


def current() -> threading.RLock:
    """The running viewer's. Callbacks run under it, so a second lock could deadlock with it."""
    return get_session_state()._lock
