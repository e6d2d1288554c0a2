"""Whatever an address's query holds, its page opens."""

import pytest
from streamlit.testing.v1 import AppTest

from qball.paths import APP_ROOT

NAMES = {
    "replay": ["period", "clock", "nth", "play", "moved", "ball", "model"],
    "what_if": ["preset", "saved", "scene", "view", "shown", "option", "versus", "player", "reach"],
    "factors": ["topic", "factor", "spot"],
    "players": ["player", "versus"],
    "rankings": ["ranking", "measure", "data", "side", "minimum", "team", "bench"],
    "model": ["view"],
}
ABSURD = ["", ["1", ""], "inf", "-1e999", "nan", "9" * 400, "\x00\n<b>" * 200]


def visit(page):
    app = AppTest.from_file(str(APP_ROOT / "dashboard" / "main.py"), default_timeout=120).run()
    return app.switch_page(f"{page}/page.py")


@pytest.mark.parametrize("page", NAMES)
def test_a_page_opens_whatever_its_query_holds(page):
    for value in ABSURD:
        app = visit(page)
        app.query_params = {"game": "demo"} | dict.fromkeys(NAMES[page], value)
        assert not app.run().exception, value
        assert all(switch.value for switch in app.segmented_control if switch.key in NAMES[page])


def test_the_last_of_repeated_values_counts_and_good_ones_outlast_bad_ones():
    app = visit("rankings")
    app.query_params = {"ranking": ["Players", "Teams"], "minimum": "inf"}
    assert app.run().session_state["ranking"] == "Teams"
