import streamlit as st

from dashboard.components.mounting import on_report


def test_a_report_sent_as_the_viewer_leaves_the_page_is_dropped(monkeypatch):
    heard = []
    monkeypatch.setattr(st, "session_state", {"court": {"command": "painted"}})
    on_report("court", "command", heard.append)()
    on_report("court of the page before", "command", heard.append)()
    assert heard == ["painted"]
