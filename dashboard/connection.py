"""Lets an open page carry on after the server restarts. `web/shared/connection.js` says how."""

import streamlit as st

from dashboard.components.mounting import component

_KEY = "connection"


def watch() -> None:
    """The first thing on every page."""
    heard = st.session_state.get(_KEY, {}).get("reconnection")
    mounted = component("shared/connection")(
        key=_KEY, data={"heard": heard}, on_reconnection_change=lambda: None
    )
    if mounted.get("reconnection") != heard:  # a new session reads a component's state only by mounting it
        st.rerun()


def has_reconnected() -> bool:
    """Whether the page may be older than this session, so that its widgets have values that we lack."""
    return st.session_state.get(_KEY, {}).get("reconnection") is not None
