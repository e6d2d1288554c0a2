"""The saved report, the command that writes it, and the Scout page's states."""

import threading
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest
from typer.testing import CliRunner

import qball
from dashboard.jobs import scoring
from dashboard.scout import report, team
from qball.analysis.scouting import document as parts
from qball.analysis.scouting.team.sections import ShotChart
from qball.analysis.scouting.team.words import ZONES
from qball.cli import cli
from qball.errors import InputError
from qball.figures.report import whole_page
from qball.paths import APP_ROOT
from tests.season.league import SUBSTITUTE

HOSTILE = st.lists(st.sampled_from([*"<>\"'&= é", "</style>", "<script>", "{{ 7 * 7 }}", "&amp;", "<!--"]))


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.markup, self.text, self.addresses = [], "", []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.markup.append((tag, [name for name, _ in attributes]))
        self.addresses += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def saying_everywhere(text):
    figure = parts.Figure(text, text, text, f"./?{text}", "hot", text)
    table = parts.Table(
        text, [parts.Column(text, True, text)] * 2, [[figure, [text, figure]]], text, [text], text
    )
    chart = ShotChart(text, text, [1] * 90, dict.fromkeys(ZONES, figure))
    blocks = [parts.Row([table, chart]), parts.Cards([parts.Card(text, text, text, [(text, figure)])])]
    section = parts.Section(text, [*blocks, parts.Paragraph(text)])
    return Parsed(whole_page(parts.Document(text, text, [[text, figure]], [section] * 2, text), "http://a"))


@given(HOSTILE.map(lambda pieces: "name" + "".join(pieces)))
def test_any_text_in_any_place_stays_text(text):
    hostile, harmless = saying_everywhere(text), saying_everywhere("NAME")
    assert hostile.markup == harmless.markup
    assert hostile.text == harmless.text.replace("NAME", text)


def test_the_command_writes_one_file_that_loads_nothing_and_links_to_the_app(scored, tmp_path, monkeypatch):
    monkeypatch.setenv("QBALL_LIBRARY", str(scored.library.folder))
    out, app = tmp_path / "reports" / "gsw.html", "https://club.example/film/"
    result = CliRunner().invoke(cli, ["report", "team", "gsw", "--out", str(out), "--app", app])
    assert result.exit_code == 0, result.output
    page = Parsed(out.read_text("utf-8"))
    assert SUBSTITUTE.name in page.text and "url(" not in page.text and "@import" not in page.text
    assert not {tag for tag, _ in page.markup} & {"script", "img", "iframe", "object"}
    assert {address.partition("?")[0].partition("-")[0] for address in page.addresses} == {
        app,
        "data:,",
        "#section",
    }


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        (("team", "Sonics"), {}, "is not one team"),
        (("player", "Curry"), {}, "choose from team, game"),
        (("team", "GSW", "notes.docx"), {}, "must end in .html"),
        (("team", "GSW"), {"app": "javascript:print()"}, "not the app's address"),
        (("game", "demo"), {"recent": 3}, "Only a team's report"),
    ],
)
def test_a_wrong_request_is_told_why(arguments, options, words):
    with pytest.raises(InputError, match=words):
        qball.report(*arguments, **options)


def test_the_page_shows_the_bundles_totals_until_a_large_library_is_read(library, monkeypatch):
    shown, released = [], threading.Event()
    monkeypatch.setattr(report, "show", lambda document, _: shown.append(document))
    monkeypatch.setattr(team, "QUICK_TO_READ", 2)
    monkeypatch.setattr(scoring.live, "wait_for_drags", released.wait)
    app = AppTest.from_file(str(APP_ROOT / "dashboard" / "main.py"), default_timeout=120)
    try:
        assert not app.run().switch_page("scout/page.py").run().exception
        assert team.READING in shown[-1].notice and app.get("progress")
    finally:
        released.set()
        scoring._current()._thread.join()
    assert not app.run().exception and "in 3 games" in shown[-1].subtitle
    app.selectbox[1].set_value(1).run()
    assert "in 1 game" in shown[-1].subtitle
