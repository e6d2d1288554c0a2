"""Cleans the address's query before a page reads it, so that no page has to."""

import math
from urllib.parse import urlencode

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx


def clean_query() -> None:
    """Leave this run one value for each name, and none that would break a widget bound to it.

    Streamlit gives such a widget its default in place of any other value that it cannot take.
    """
    query = {name: st.query_params.get_all(name) for name in st.query_params}
    cleaned = {name: values[-1:] for name, values in query.items() if values and _usable(name, values[-1])}
    if cleaned != query and (context := get_script_run_ctx()):
        # `st.query_params` refuses bound names, and widgets read the query as it arrived, not as changed.
        with context.session_state.query_params() as params:
            params.populate_from_query_string(urlencode(cleaned, doseq=True))
            params.set_initial_query_params_from_current()


def _usable(name: str, value: str) -> bool:
    """An empty value leaves a required choice unmade, and an infinite one overflows a whole number."""
    try:
        return not math.isinf(float(value)) or st.session_state.get(name) == value  # "inf" in a search box
    except ValueError:
        return bool(value)
