"""Draw, as a coach who has read nothing uses it."""

import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from qball.analysis.drawing import files
from qball.analysis.links import query_of
from qball.simulation.play import decode_plays
from tests.browser.driving import LAPTOP
from tests.browser.whiteboard import Coach

HAMMER = ["Curry dribbles", "Bogut screens", "Thompson cuts", "Curry passes to Thompson", "Thompson shoots"]


def in_the_address(coach):
    coach.heard()
    coach.press("Share")
    link = coach.root.get_by_role("textbox", name="Address of this play").input_value()
    coach.press("Done")
    return files.from_query(query_of(link)).drawing


def downloaded(coach, name):
    with coach.page.expect_download() as download:
        coach.press(name)
    return download.value.path()


def test_a_hammer_is_drawn_played_downloaded_and_never_lost(server, page):
    coach = Coach(page)
    coach.open(f"{server.url}/draw")
    coach.hammer()
    expect(coach.strokes).to_have_text(HAMMER)
    assert coach.gestures == 6
    coach.press("Compare coverages")
    expect(page.get_by_test_id("verdict")).to_contain_text("no ball screen")
    expect(page.get_by_test_id("outcome")).to_contain_text("Thompson for a corner three")
    expect(coach.root.get_by_text("Simulated", exact=True)).to_be_visible()
    expect(page.get_by_test_id("real-plays")).to_contain_text("these are the demo’s")
    coach.press("Back to drawing")

    hammer, file = in_the_address(coach), downloaded(coach, "Download the play file")
    assert files.from_plays(decode_plays(file.read_bytes()), "hammer.json") == hammer
    diagram = downloaded(coach, "Download SVG").read_text("utf-8")
    assert re.findall('data-stroke="(.*?)"', diagram) == ["dribble", "screen", "cut", "pass", "shot"]
    assert "A drawn play, not a real one" in diagram
    assert Image.open(downloaded(coach, "Download PNG")).width == 2400

    coach.root.get_by_label("Start from").select_option("playbook:Pick and roll")
    coach.press("Compare coverages")
    for coverage in ("Drop", "Switch", "Trap"):
        expect(page.get_by_role("group", name=coverage).get_by_test_id("outcome")).to_contain_text("points")
    page.set_viewport_size({"width": 390, "height": 844})
    expect(coach.root.get_by_role("button", name="Back to drawing")).to_be_in_viewport(ratio=0.99)
    page.set_viewport_size(LAPTOP)
    page.go_back()
    expect(coach.strokes).to_have_text(HAMMER)

    coach.root.get_by_label("Start from").select_option("set:horns")
    expect(coach.strokes).to_have_count(0)
    coach.open(f"{server.url}/draw")  # a new session, with nothing in its address
    expect(coach.root.locator(".menu .title")).to_have_text("Horns")
    coach.root.get_by_label("A play file").set_input_files(file)
    expect(coach.strokes).to_have_text(HAMMER)
    coach.press("Undo")
    assert in_the_address(coach).title == "Horns"


def test_strokes_are_drawn_and_edited_by_finger_and_by_keyboard(server, new_page):
    page = new_page(viewport={"width": 820, "height": 1180}, has_touch=True)
    coach = Coach(page, touch=True)
    coach.open(f"{server.url}/draw")
    coach.hammer()
    expect(coach.strokes).to_have_text(HAMMER)
    coach.drag((9.5, 11.2))  # on the screener's line
    coach.drag((12, 7.5), (14, 8))
    coach.press("Make it a cut")
    moved = in_the_address(coach).steps[0][1]
    assert (moved.kind, moved.path[-1]) == ("run", pytest.approx((14, 8), abs=0.3))
    coach.press("Curry passes to Thompson")
    coach.press("Erase")
    expect(coach.strokes).to_have_text(["Curry dribbles", "Bogut cuts", "Thompson cuts", "Curry shoots"])
    for _ in range(3):
        coach.press("Undo")
    expect(coach.strokes).to_have_text(HAMMER)

    coach.press("Starting spots")
    coach.drag((30, 19), (32, 25))
    coach.press("Players and clocks")
    coach.root.get_by_label("Offense 4").select_option(label="LeBron James · F")
    coach.root.get_by_label("Shot clock").fill("3")
    coach.press("Done")
    expect(coach.root.get_by_text("the shot clock has 3")).to_be_visible()
    james = in_the_address(coach).scene.offense[3]
    assert (james.player_id, james.x, james.y) == pytest.approx((2544, 32, 25), abs=0.3)

    page.get_by_role("button", name="Step 1").focus()
    for key in ["]", "n", "4", "s", *["ArrowUp"] * 3, "Space", "ArrowRight", "Enter", "h", "4"]:
        page.keyboard.press(key)
    added = ["James screens", "Thompson dribbles", "Thompson hands off to James", "James shoots"]
    expect(coach.strokes).to_have_text(HAMMER[:4] + added)
    assert in_the_address(coach).steps[1][0].path[-1] == pytest.approx((26, 23), abs=0.3)
