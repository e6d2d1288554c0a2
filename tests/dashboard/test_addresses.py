"""Whatever an address's query holds, its page opens."""

import pytest
from streamlit.testing.v1 import AppTest

from qball.paths import APP_ROOT

NAMES = {
    "replay": [
        "period",
        "clock",
        "nth",
        "play",
        "moved",
        "ball",
        "model",
        "shown",
        "speed",
        "panel",
        "sort",
        "team",
        "player",
        "on_court",
        "periods",
        "between",
        "results",
    ],
    "what_if": ["preset", "saved", "scene", "view", "shown", "option", "versus", "player", "reach"],
    "scout": ["team", "data", "recent"],
    "factors": ["topic", "factor", "spot", "theme", "present"],
    "players": ["player", "versus"],
    "rankings": ["ranking", "measure", "data", "side", "minimum", "team", "bench", "four", "sort"],
    "games": ["tab", "team", "start", "end"],
    "model": ["view"],
}
REQUIRED = ("Panel", "Topic", "Ranking", "Measure", "Data", "Rank by", "View")
ABSURD = ["", ["1", ""], "inf", "-1e999", "nan", "9" * 400, "\x00\n<b>" * 200]


def visit(page):
    app = AppTest.from_file(str(APP_ROOT / "dashboard" / "main.py"), default_timeout=120).run()
    app.session_state["address_session"].path = None  # so that Replay too reads the next query
    return app.switch_page(f"{page}/page.py")


@pytest.mark.parametrize("page", NAMES)
def test_a_page_opens_whatever_its_query_holds(page):
    for value in ABSURD:
        app = visit(page)
        app.query_params = ({} if page == "scout" else {"game": "demo"}) | dict.fromkeys(NAMES[page], value)
        assert not app.run().exception, value
        assert all(switch.value for switch in app.segmented_control if switch.label in REQUIRED)


def test_the_last_of_repeated_values_counts_and_good_ones_outlast_bad_ones_which_are_named():
    app = visit("rankings")
    app.query_params = {"ranking": ["Players", "Teams"], "minimum": "inf"}
    assert app.run().segmented_control[0].value == "Teams"
    assert "minimum\\=inf" in app.warning[0].value


def test_a_switch_that_the_browser_reports_as_empty_keeps_its_choice():
    app = AppTest.from_file(str(APP_ROOT / "dashboard" / "rankings" / "page.py"), default_timeout=120)
    app.run().segmented_control[0].set_value("Teams").run()
    app.segmented_control[0].set_value(None).run()
    assert not app.exception
    assert app.segmented_control[0].value == "Teams"
