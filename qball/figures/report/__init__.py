"""A report's `Document` as HTML: the same markup and style for the Scout page and for the saved file."""

import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from qball.analysis.links import APP
from qball.analysis.scouting.document import Chart, Document
from qball.errors import InputError
from qball.figures.report import game_charts, shot_chart  # noqa: F401 (they register their drawings)
from qball.figures.report.svg import draw

_FOLDER = Path(__file__).parent
STYLE = (_FOLDER / "report.css").read_text("utf-8")


def fragment(document: Document) -> str:
    """For the Scout page, which adds `STYLE`. Links are relative, so they work under a proxy's sub-path."""
    return _templates().get_template("report.html").render(document=document, app=".")


def whole_page(document: Document, app: str) -> str:
    """A file that loads nothing. Its links open the Q-Ball that is served at `app`."""
    return _templates().get_template("page.html").render(document=document, app=app.rstrip("/"))


def check_app(address: str) -> None:
    if not re.fullmatch(r"https?://[^/\s?#][^\s?#]*", address, re.IGNORECASE):
        raise InputError(f"“{address[:60]}” is not the app's address, which is like {APP}.")


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["kind"] = lambda part: "Chart" if isinstance(part, Chart) else type(part).__name__
    templates.filters["draw"] = draw
    return templates
