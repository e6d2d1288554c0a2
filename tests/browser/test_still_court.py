"""The still court, on a page of its own that plain `streamlit run` serves."""

import sys

import numpy as np
import pytest
from playwright.sync_api import expect

import qball
from qball.scene import decode_scenes
from tests.browser.driving import drag, probabilities, running, settled, unused_port


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    port = unused_port()
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        "tests/browser/two_courts.py",
        f"--server.port={port}",
    ]
    with running(command, port, tmp_path_factory.mktemp("still") / "library") as started:
        yield started


@pytest.fixture
def courts(page, app):
    page.goto(app.url)
    return [settled(page.get_by_test_id("court").nth(index)) for index in (0, 1)]


def scene_in_python(page):
    return decode_scenes(page.locator("code").text_content().encode())


def test_edits_reach_python_and_its_own_changes_can_be_undone(page, courts):
    court, other = courts
    original, untouched = scene_in_python(page), probabilities(other)
    expect(court.get_by_text("<b>Edited</b>")).to_be_visible()
    drag(page, court.locator('[data-player="defense:1"]'), 0, 90)
    expect(page.get_by_text("selected 6")).to_be_visible()
    drag(page, court.locator('[data-velocity="defense:1"]'), 0, 70)
    expect(page.locator("code")).to_contain_text('"vx"')

    edited = scene_in_python(page)
    defender = edited.defense[1]
    assert defender.x > original.defense[1].x + 5
    assert defender.path is None
    assert defender.vx > max(5, abs(defender.vy))  # down the screen is away from the rim
    assert edited.offense == original.offense
    expected = {option["option"]: option["probability"] for option in qball.score(edited)["options"]}
    assert probabilities(court) == pytest.approx(expected, abs=1e-4)
    assert probabilities(other) == untouched

    page.get_by_role("button", name="Start again").click()
    expect(court).to_have_attribute("data-edited", "false")
    expect(page.locator("code")).not_to_contain_text('"vx"')
    court.get_by_role("button", name="Undo").click()
    expect(page.locator("code")).to_contain_text('"vx"')
    assert scene_in_python(page) == edited


def test_a_read_only_court_draws_its_overlays_and_ignores_a_drag(page, courts):
    court = courts[1]
    strengths = court.locator("[data-halo]").evaluate_all("all => all.map(one => +one.dataset.strength)")
    assert strengths == pytest.approx(np.linspace(-1, 0.5, 10), abs=1e-3)
    expect(court.locator("[data-suggestion]")).to_have_count(5)
    expect(court.get_by_test_id("heat")).to_be_visible()
    expect(court.get_by_test_id("best-spot")).to_be_visible()
    shoot = court.locator('[data-option="shoot"]')
    expect(court.get_by_test_id("value")).to_have_attribute("data-value", shoot.get_attribute("data-points"))

    defender = court.locator('[data-player="defense:1"]')
    place = defender.get_attribute("transform")
    drag(page, defender, 0, 90)
    page.evaluate("new Promise(requestAnimationFrame)")
    assert defender.get_attribute("transform") == place
    expect(court.get_by_role("button", name="Undo")).to_be_hidden()
