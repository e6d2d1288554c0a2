"""A report on the page, and the button that saves it."""

from urllib.parse import urljoin

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import address, shell
from dashboard.components.mounting import mount
from dashboard.scout.state import ScoutState
from qball.analysis.links import APP
from qball.analysis.scouting.document import Document
from qball.analysis.wording import file_stem
from qball.figures.report import STYLE, fragment, whole_page


def open_another(page: address.Page[ScoutState], **subject: object) -> None:
    """Back then returns to the report that was open."""
    address.new_entry()
    page.set(**subject)


def show(document: Document, controls: DeltaGenerator) -> None:
    """The button goes at the end of the row `controls`."""
    app = urljoin(st.context.url or APP, ".")  # as this viewer reaches it, which may be through a proxy
    with controls:
        st.space("stretch")
        name = f"q-ball-{file_stem(document.title, 'report')}.html"
        shell.download_button("Save as HTML", lambda: whole_page(document, app), name, "text/html")
    data = {"html": fragment(document), "style": STYLE, "name": document.title}
    mount("report/report", "scout_report", data, base_style=False)
