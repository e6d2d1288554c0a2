"""The one owner of each page's state: it reads the state from the address, and writes it back.

Streamlit adds a history entry for every write to `st.query_params`, and sends old queries back with later
clicks. So the browser does the writing (`web/shared/address.js`), and numbers its visits: a visit is Back,
Forward, a link that we follow, or a reconnection. A query is read only on a visit or a change of page, and
the browser ignores a write that was made for an earlier visit.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, Generic, NoReturn
from urllib.parse import urlencode, urlsplit

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.state import get_session_state

from dashboard import shell
from dashboard.components.mounting import component
from qball.analysis.links import State, from_query, query_of, to_query


@dataclass
class _Widget:
    key: str
    labels: object
    value: object  # as it was last shown or chosen
    is_heard: bool = False  # the browser has reported it, and so has its value
    is_gone: bool = False  # a run has ended without it, so the browser drops it


@dataclass
class Page(Generic[State]):
    """One viewer's state on one page. It outlives a change of page."""

    state: State
    problems: list[str] = field(default_factory=list)  # with the link that was last opened
    _widgets: dict[str, _Widget] = field(default_factory=dict)

    def set(self, **changes: Any) -> None:
        self.state, self.problems = replace(self.state, **changes), []  # type: ignore[type-var]

    def widget(
        self,
        name: str,
        choices: Mapping[Any, str] | Iterable[str] | None = None,
        on_change: Callable[[Any], object] | None = None,
        value: Any = ...,
    ) -> dict[str, Any]:
        """Arguments for a widget that shows the field `name` (or `part.name`), and sets it.

        `choices` are its options, with their labels if it is a mapping. A field that is none of them becomes
        None if that is its default, and else the first. `on_change` is called in place of setting the field,
        and `value` shown in place of it; given both, `name` need not be a field.
        """
        arguments: dict[str, Any] = {}
        is_required = False
        if choices is not None:
            choices = _distinct(choices) if isinstance(choices, Mapping) else {each: each for each in choices}
            arguments = {"options": list(choices), "format_func": choices.__getitem__}
        if value is ...:
            value, default = attrgetter(name)(self.state), attrgetter(name)(type(self.state)())
            is_required = choices is not None and default not in (None, ()) and None not in choices
            if choices is not None and value not in choices and default != ():
                value = None if default is None else next(iter(choices))
                self.state = _replaced(self.state, name, value)
        is_several = isinstance(value, tuple) and value not in (choices or ())
        widget = self._widgets.get(name) or _Widget("", choices, value, is_gone=True)

        def changed() -> None:
            chosen = _frozen(st.session_state[widget.key])
            if chosen == widget.value:  # a late report of a widget that Streamlit had forgotten
                widget.is_gone = True
                return
            widget.value, self.problems = chosen, []
            if chosen is None and is_required:
                pass  # not the viewer's doing: the browser never heard the value, and gets a new widget below
            elif on_change:
                on_change(chosen)
            else:
                self.state = _replaced(self.state, name, chosen)

        is_kept = not widget.is_gone and widget.key in st.session_state and widget.labels == choices
        if is_kept and _frozen(st.session_state[widget.key]) != value:
            if widget.value == value:
                changed()  # the viewer changed it, but a later run stopped the callback
                st.rerun()
            is_kept = False
        if not is_kept:
            # A new widget, because the browser may yet send the old one's value with some other click.
            serial = f".{_session().serial()}" if name in self._widgets else ""
            widget = self._widgets[name] = _Widget(f"{_session().path}.{name}{serial}", choices, value)
        # The browser hears of a value only in a run that sets it, and one run can overtake another. A widget
        # that missed its value would report its first option as the viewer's choice.
        widget.value, widget.is_heard = value, widget.is_heard or _was_reported(widget.key)
        if not widget.is_heard or _session().is_arriving:
            st.session_state[widget.key] = list(value) if is_several else value
        return arguments | {"key": widget.key, "on_change": changed}


@dataclass
class _Session:
    path: str | None = None  # of the page that is running; Replay's is ""
    visit: int = 0
    unread: dict[str, str] | None = None  # a query that its page has not opened yet
    pages: dict[str | None, Page[Any]] = field(default_factory=dict)
    is_arriving: bool = False  # no run has ended since the last visit or change of page
    entry: int = 0  # the browser adds a history entry when this changes
    destination: str | None = None
    serials: int = 0

    def serial(self) -> int:
        self.serials += 1
        return self.serials


def page(kind: type[State], on_open: Callable[[State], object] | None = None) -> Page[State]:
    """The running page's state. `on_open` is called when a link has just given it another one."""
    session = _session()
    found = page_at(session.path or "", kind)
    if session.unread is not None:
        state, problems = from_query(kind, session.unread)
        if to_query(state) != to_query(found.state):
            if on_open:
                on_open(state)
            found.state = state
        found.problems, session.unread = problems, None
    return found


def current() -> Page[Any]:
    """The running page's state, for its parts, once the page has called `page`."""
    return _session().pages[_session().path or ""]


def page_at(path: str, kind: type[State]) -> Page[State]:
    """Any page's state. A callback must not use `current`: it may come after a change of page."""
    return _session().pages.setdefault(path, Page(kind()))


def new_entry() -> None:
    """Let Back return to how the page stood before this run. Other changes replace the address in place."""
    _session().entry = _session().serial()


def go(path: str, state: Any = None) -> NoReturn:
    """Open a page by its link, from a state or a query. Back returns to this page as it stands."""
    query = state if isinstance(state, Mapping) else to_query(state) if state else {}
    _session().destination = f"./{path}?{urlencode(query)}".rstrip("?")
    st.rerun()


def is_leaving() -> bool:
    return _session().destination is not None


def read(path: str) -> None:
    """Called first in every run, to learn of Back, Forward or a reconnection from the browser."""
    session, received = _session(), st.session_state.get("connection", {}).get("report")
    mounted = component("shared/connection")(
        key="connection", data={"received": received and received["visit"]}, on_report_change=lambda: None
    )
    if mounted.get("report") != received:  # a new session reads a component's state only by mounting it
        st.rerun()
    if path != session.path:  # the menu's links have no query, and return to the page as it was left
        session.path, session.unread, session.destination = path, st.query_params.to_dict() or None, None
        session.is_arriving = True
    if received and received["visit"] != session.visit:
        session.visit, session.destination, session.is_arriving = received["visit"], None, True
        if (
            urlsplit(received["url"]).path.rpartition("/")[2] == path
        ):  # or the change of page is still to come
            session.unread = query_of(received["url"])


def write(writer: DeltaGenerator, problems: DeltaGenerator) -> None:
    """Called last in every run, to write the address. Its containers precede the page, so they never move."""
    session = _session()
    found, session.is_arriving = session.pages.get(session.path), False
    if found and found.problems:
        problems.warning("  \n".join(map(shell.plain, found.problems)))
    data = {name: getattr(session, name) for name in ("path", "visit", "entry", "destination")}
    data |= {"query": found and urlencode(to_query(found.state)), "run": session.serial()}
    with writer:
        component("shared/address")(key="address", data=data)


def _session() -> _Session:
    return st.session_state.setdefault("address_session", _Session())


def _was_reported(key: str) -> bool:
    """Whether this run began with the browser's value for a widget. Streamlit has no public way to ask."""
    state = get_session_state()._state
    return state._key_id_mapper.get_id_from_key(key) in state._new_widget_state


def _distinct(labels: Mapping[Any, str]) -> dict[Any, str]:
    """The browser sends back an option's label, so two options with one label could not be told apart."""
    counts = Counter(labels.values())
    return {option: f"{label} ({option})" if counts[label] > 1 else label for option, label in labels.items()}


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _replaced(state: Any, path: str, value: Any) -> Any:
    name, _, rest = path.partition(".")
    return replace(state, **{name: _replaced(getattr(state, name), rest, value) if rest else value})
