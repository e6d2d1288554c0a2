"""React and Ghosts, as a coach uses them."""

import re

import pytest
from playwright.sync_api import expect

import qball
from tests.browser.driving import drag, settled


def spots(court):
    read = (
        "all => all.map(token => [token.dataset.player, [Number(token.dataset.x), Number(token.dataset.y)]])"
    )
    return dict(settled(court).locator("[data-player]").evaluate_all(read))


def expect_as_its_address_says(page, court):
    """The court shows the scene that a notebook opens from the address, once that has caught up."""
    shown = spots(court)

    def agrees(url):
        rows = qball.open_scene(url).players
        return all(shown[row.place] == pytest.approx([row.x, row.y], abs=0.02) for row in rows.itertuples())

    page.wait_for_url(agrees)
    value = float(court.get_by_test_id("value").get_attribute("data-value"))
    assert value == pytest.approx(qball.open_scene(page.url).expected_points, abs=1e-3)
    return shown


def downloaded_svg(page, court):
    with page.expect_download() as download:
        court.get_by_role("button", name="Download SVG").click()
    return download.value.path().read_text("utf-8")


def test_in_what_if_the_defense_answers_a_drag_and_a_hand_overrules_it(server, page):
    page.goto(f"{server.url}/what-if?preset=closeout&view=suggestion")
    court = page.get_by_test_id("court")
    before, switch = spots(court), court.get_by_role("button", name="React", exact=True)
    switch.click()
    drag(page, court.locator('[data-player="offense:1"]'), 90, 10)
    expect(court).to_have_attribute("data-simulated", "true")
    answered = expect_as_its_address_says(page, court)
    assert answered["defense:1"] != before["defense:1"]
    shoot = qball.open_scene(page.url).options.loc["shoot", "probability"]
    page.wait_for_function(
        "likely => Math.abs(document.querySelector('[data-row=shoot]')?.dataset.likely - likely) < 1e-5",
        arg=shoot,
    )
    assert "Simulated" in downloaded_svg(page, court)

    court.locator('[data-player="defense:1"]').click()
    page.keyboard.press("Shift+ArrowUp")
    expect(page.get_by_text("stays where you put him: Paul")).to_be_visible()
    x, y = answered["defense:1"]
    assert spots(court)["defense:1"] == pytest.approx([x - 2, y], abs=0.02)
    court.get_by_role("button", name="Let him react").click()
    expect(court.locator('[data-player="defense:1"]')).to_have_attribute("data-x", f"{x:.2f}")

    switch.click()
    expect(court).to_have_attribute("data-simulated", "false")
    assert spots(court) == before | {"offense:1": answered["offense:1"]}
    page.wait_for_url(lambda url: "react=" not in url)


def test_in_replay_a_rotation_opens_with_its_ghosts_and_react_answers_a_drag(server, page):
    first = qball.open_game("demo").rotations("worst").iloc[0]
    page.goto(f"{server.url}/?game=demo&period=1&clock=715&panel=Review&end=defense&whose={first.team_id}")
    court = page.get_by_test_id("court")
    page.get_by_role("button", name=re.compile(re.escape(first.description))).first.click()
    expect(court.get_by_test_id("ghost-panel")).to_contain_text(f"cost {-first.saved:.2f}{first.description}")
    expect(court.locator("[data-usual]:visible")).to_have_count(5)
    assert "usual defense, simulated" in downloaded_svg(page, court)

    page.keyboard.press("r")
    drag(page, court.locator('[data-player^="offense"]:not([data-handler])').first, 30, 30)
    expect(court).to_have_attribute("data-simulated", "true")
    expect(court.get_by_test_id("ghosts")).to_be_hidden()
    expect(court.get_by_text("Ghosts answer only the real play")).to_be_visible()
    expect(court.locator(".plot .usual[d^=M]")).to_have_count(0)
    expect_as_its_address_says(page, court)
    page.keyboard.press("Backspace")
    expect(court.get_by_test_id("ghosts")).to_be_visible()
    page.keyboard.press("g")
    expect(court.get_by_test_id("ghost-panel")).to_be_hidden()
    page.wait_for_url(lambda url: "ghosts=" not in url and "react=1" in url)
