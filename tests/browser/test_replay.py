"""Replay in a real browser. Whatever number is on screen must be `qball score`'s for the same scene."""

import json
import re
import subprocess
import time
from itertools import product
from xml.etree import ElementTree

import msgspec
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import qball
from qball.analysis.replay import clip_of
from qball.library.store import Library
from qball.plays.scenes import scenes_at
from tests.browser.driving import QBALL, centre, drag, probabilities, settled

ROW = 70  # of the first play: the handler is coming off a screen
NO_SOCKET = """
const Real = WebSocket;
window.WebSocket = class extends Real {
  send(message) { if (!this.url.endsWith("/court/live")) super.send(message); }
};
"""


@pytest.fixture
def demo():
    return Library().load("demo")


@pytest.fixture
def clip(demo):
    return clip_of(*demo, 0)


@pytest.fixture
def scene(demo, clip):
    """The scene in `ROW`, as plain data that a test may change."""
    return json.loads(msgspec.json.encode(scenes_at(*demo, clip.frames[[ROW]]).scene(0)))


def paused(page, server, scene):
    page.goto(f"{server.url}/?game=demo&period={scene['period']}&clock={scene['game_clock']}")
    expect(page.get_by_test_id("court")).to_have_attribute("data-frame", str(ROW))
    return settled(page.get_by_test_id("court"))


def token(court, name):
    return court.locator(f'[data-player="{name}"]')


def follow(scene, court, name):
    """Move a player of `scene`, with his path and any ball that he has, to where the court shows him."""
    side, slot = name.split(":")
    player = scene[side][int(slot)]
    dx, dy = (
        float(token(settled(court), name).get_attribute(f"data-{axis}")) - player[axis] for axis in "xy"
    )
    for mover in [player, scene["ball"]] if name == f"offense:{scene['handler']}" else [player]:
        mover["x"], mover["y"] = mover["x"] + dx, mover["y"] + dy
        mover["path"] = [[ago, x + dx, y + dy, *z] for ago, x, y, *z in mover["path"]]
    return dx, dy


def assert_shows(court, answer):
    shown = settled(court).locator("[data-option]").evaluate_all("all => all.map(one => ({...one.dataset}))")
    assert [one["option"] for one in shown] == [option["option"] for option in answer["options"]]
    for one, option in zip(shown, answer["options"], strict=True):
        expected = [option["probability"], option["expected_points"], option["q_ball"]]
        assert [float(one[name]) for name in ("probability", "points", "qBall")] == pytest.approx(
            expected, abs=1e-4
        )
    value = float(court.get_by_test_id("value").get_attribute("data-value"))
    assert value == pytest.approx(answer["expected_points"], abs=1e-4)


def frame_of(court):
    return int(court.get_attribute("data-frame"))


def test_opens_on_a_moving_play_that_fits_a_laptop_and_runs_on_to_its_result(page, server, clip):
    page.goto(server.url)
    court = page.get_by_test_id("court")
    expect(court).to_have_attribute("data-playing", "true")
    expect(court.get_by_text("Scripted demo")).to_be_visible()
    expect(court.locator("[data-player]")).to_have_count(10)
    box = court.bounding_box()
    assert box["y"] + box["height"] <= 768
    assert box["x"] + box["width"] <= 1366
    page.keyboard.press("+")
    page.keyboard.press("+")
    expect(court.get_by_label("Speed")).to_have_value("2")
    expect(court).to_have_attribute("data-frame", str(len(clip.frames) - 1))
    expect(court.get_by_test_id("result")).to_contain_text("Made")
    expect(court.get_by_test_id("scoreboard")).to_contain_text("GSW2LAC0")
    expect(court.locator("[data-mark]:not([data-mark=action])")).to_have_count(len(clip.releases))
    expect(court.get_by_test_id("story")).to_have_text(clip.story)
    expect(court.get_by_test_id("story")).to_be_visible()
    expect(court.locator("[data-mark=shot]")).to_have_text("Bogut dunks")
    expect(court.locator(".decisions .decision")).to_have_count(len(clip.choices))
    expect(court.locator(".decisions .decision").first).to_contain_text(
        re.compile(r"Arrives \d\d%, worth \d.\d\d if it")
    )


def test_scrubbing_and_stepping_need_no_server_and_show_each_frames_own_numbers(page, server, scene, clip):
    court = paused(page, server, scene)
    assert_shows(court, qball.score(scene))
    page.evaluate("WebSocket.prototype.send = () => {}")
    page.keyboard.press("ArrowRight")
    expect(court).to_have_attribute("data-frame", str(ROW + 1))
    assert_shows(court, qball.score(clip.scene(ROW + 1)))

    timeline, row = court.get_by_test_id("timeline"), int(clip.releases[-1]) - 5
    timeline.click(position={"x": timeline.bounding_box()["width"] * row / (len(clip.frames) - 1), "y": 40})
    expect(court).not_to_have_attribute("data-frame", str(ROW + 1))
    assert abs(frame_of(court) - row) <= 1
    assert_shows(court, qball.score(clip.scene(frame_of(court))))

    timeline.fill(str(clip.releases[0] + 2))  # a pass is in the air
    expect(court.locator("[data-option]")).to_have_count(0)
    page.keyboard.press("Space")
    expect(court).to_have_attribute("data-frame", str(len(clip.frames) - 1))


def test_a_drag_is_scored_as_the_command_line_scores_it(page, server, scene, tmp_path):
    sent = []
    page.on("websocket", lambda socket: socket.url.endswith("/live") and socket.on("framesent", sent.append))
    court = paused(page, server, scene)
    before = probabilities(court)
    x, y = centre(token(court, "defense:0"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 110, y + 30, steps=4)
    expect(court).to_have_attribute("data-edited", "true")
    held = probabilities(court)  # before the release, so through the socket
    page.mouse.up()
    assert held == probabilities(court) != before
    assert np.hypot(*follow(scene, court, "defense:0")) > 5

    # Everyone else is exactly as the model read him in the replay.
    on_the_wire = json.loads(sent[-1])["scene"]
    assert {**on_the_wire, "defense": on_the_wire["defense"][1:]} == {
        **scene,
        "defense": scene["defense"][1:],
    }
    (tmp_path / "scene.json").write_text(json.dumps(scene))
    assert_shows(court, json.loads(subprocess.check_output([*QBALL, "score", tmp_path / "scene.json"])))
    expect(court.locator('[data-ghost="defense:0"]')).to_be_visible()
    change = round(held["hold"] * 100) - round(before["hold"] * 100)
    expect(court.locator('[data-option="hold"]')).to_contain_text(
        f"{change:+d}".replace("-", "−").replace("+0", "±0")
    )


def test_keys_move_the_handler_with_his_ball_and_edits_can_be_undone(page, server, scene):
    court = paused(page, server, scene)
    original, handler = probabilities(court), f"offense:{scene['handler']}"
    token(court, handler).click()
    page.keyboard.press("Shift+ArrowDown")
    expect(court).to_have_attribute("data-edited", "true")
    assert follow(scene, court, handler) == pytest.approx((2, 0))  # down the screen is away from the rim
    assert_shows(court, qball.score(scene))
    stepped_back = probabilities(court)

    token(court, "offense:2").dblclick()
    expect(token(court, "offense:2")).to_have_attribute("data-handler", "")
    assert_shows(court, qball.score({**scene, "handler": 2, "held_seconds": 0, "ball": None}))

    page.keyboard.press("Control+z")
    expect(token(court, handler)).to_have_attribute("data-handler", "")
    assert probabilities(court) == pytest.approx(stepped_back, abs=1e-5)
    court.get_by_role("button", name="Redo").click()
    expect(token(court, "offense:2")).to_have_attribute("data-handler", "")
    court.get_by_role("button", name="Reset").click()
    expect(court).to_have_attribute("data-edited", "false")
    assert probabilities(court) == original

    page.keyboard.press("Control+z")  # edits that are left behind by moving on are not lost either
    court.get_by_role("button", name="Forward a frame").click()
    expect(court).to_have_attribute("data-frame", str(ROW + 1))
    page.keyboard.press("Control+z")
    expect(court).to_have_attribute("data-frame", str(ROW))
    expect(token(court, "offense:2")).to_have_attribute("data-handler", "")


def test_a_finger_drags_a_player_and_the_ball_on_a_tablet(new_page, server, scene):
    page = new_page(viewport={"width": 820, "height": 1180}, has_touch=True, color_scheme="dark")
    court, screen = paused(page, server, scene), page.context.new_cdp_session(page)

    def swipe(start, end):
        for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
            x, y = np.array(start) + share * (np.array(end) - start)
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    x, y = centre(token(court, "defense:1"))
    swipe((x, y), (x + 20, y + 120))
    expect(page).to_have_url(re.compile("moved="))
    assert centre(token(court, "defense:1")) == pytest.approx((x + 20, y + 120), abs=2)
    follow(scene, court, "defense:1")
    assert_shows(court, qball.score(scene))
    swipe(centre(court.get_by_test_id("ball")), centre(token(court, "offense:1")))
    expect(token(court, "offense:1")).to_have_attribute("data-handler", "")

    x, y = centre(token(court, "offense:3"))
    now = time.time()
    for tap, kind in enumerate(["touchStart", "touchEnd"] * 2):  # timed here, however slowly they arrive
        points = [{"x": x, "y": y}] * (kind == "touchStart")
        screen.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": now + tap / 10}
        )
    expect(token(court, "offense:3")).to_have_attribute("data-handler", "")


def test_the_numbers_and_controls_fit_a_small_laptop_and_a_phone(page, server, scene):
    page.set_viewport_size({"width": 1280, "height": 585})
    court = paused(page, server, scene)
    assert court.get_by_test_id("decisions").locator(".list").bounding_box()["height"] >= 40
    expect(court.get_by_test_id("decisions")).to_be_in_viewport(ratio=1)
    for button in court.locator("header button:visible, footer button:visible").all():
        expect(button).to_be_in_viewport(ratio=0.99)
    for name in ("Draw a play", "Get a real game", "Storyboard"):
        expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=0.99)

    page.set_viewport_size({"width": 360, "height": 740})
    expect(court.locator("aside")).to_have_css("display", "flex")
    game, shot = (court.get_by_test_id(f"{clock}-clock") for clock in ("game", "shot"))
    text = (
        "one => { const text = new Range(); text.selectNodeContents(one); return text.getClientRects()[0] }"
    )
    assert shot.evaluate(text)["left"] - game.evaluate(text)["right"] > 12
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") == 360


def test_without_the_socket_the_numbers_still_come_right(page, server, scene):
    page.add_init_script(NO_SOCKET)
    court = paused(page, server, scene)
    drag(page, token(court, "defense:0"), 100, 40)
    expect(court).to_have_attribute("data-edited", "true")
    follow(scene, court, "defense:0")
    assert_shows(court, qball.score(scene))


def test_the_switches_choose_the_model_and_the_number(page, server, scene):
    court = paused(page, server, scene)
    court.get_by_role("button", name="Factor model").click()
    expect(page).to_have_url(re.compile("model=factors"))
    assert_shows(court, qball.score(scene, motion=False))
    drag(page, token(court, "defense:0"), 100, 40)
    expect(court).to_have_attribute("data-edited", "true")
    follow(scene, court, "defense:0")
    assert_shows(court, qball.score(scene, motion=False))
    page.keyboard.press("m")
    expect(page).not_to_have_url(re.compile("model=factors"))
    assert_shows(court, qball.score(scene))

    shoot = court.locator('[data-option="shoot"]')
    curve = court.get_by_test_id("curve").get_attribute("d")
    for name, attribute in (("Points", "data-points"), ("Q-Ball score", "data-q-ball")):
        court.get_by_role("button", name=name, exact=True).click()
        expect(shoot).to_contain_text(f"Shoot {float(shoot.get_attribute(attribute)):.2f}")
    expect(court.get_by_test_id("curve")).not_to_have_attribute("d", curve)


def test_no_label_covers_a_player_in_either_view(page, server, scene, clip):
    court = paused(page, server, scene)
    boxes = "all => all.map(one => one.getBoundingClientRect().toJSON())"
    for view in ("half", "full"):
        for row in clip.scored_rows[::15]:
            court.get_by_test_id("timeline").fill(str(row))
            expect(court).to_have_attribute("data-frame", str(row))
            labels = court.locator("[data-option] rect").evaluate_all(boxes)
            players = court.locator("[data-player] circle:nth-of-type(3)").evaluate_all(boxes)
            assert (len(labels), len(players)) == (6, 10)
            for label, player in product(labels, players):
                across = min(label["right"], player["right"]) - max(label["left"], player["left"])
                down = min(label["bottom"], player["bottom"]) - max(label["top"], player["top"])
                assert min(across, down) < 1, (view, row)
        page.keyboard.press("f")


def test_the_court_downloads_as_it_stands(page, server, scene):
    court = paused(page, server, scene)
    page.keyboard.press("t")
    page.keyboard.press("v")
    drag(page, token(court, "defense:0"), 100, 40)
    expect(page).to_have_url(re.compile("moved=.*matchups=1"))
    files = {}
    for kind in ("SVG", "PNG"):
        with page.expect_download() as saved:
            settled(court).get_by_role("button", name=f"Download {kind}").click()
        assert saved.value.suggested_filename.endswith(f".{kind.lower()}")
        files[kind] = saved.value.path()
    drawing = ElementTree.parse(files["SVG"]).getroot()
    words = "".join(drawing.itertext())
    assert all(part in words for part in ("Curry", "edited", "scripted demo"))
    assert court.locator('[data-option="hold"]').text_content() in words
    assert len(drawing.findall(".//*[@data-ghost]")) == 1
    assert all(trail.get("d") for trail in drawing.find(".//*[@data-testid='trails']"))
    bands = [band for band in drawing.findall(".//*[@data-guarded]") if band.get("d")]
    assert sorted(band.get("data-defender") for band in bands) == [f"defense:{slot}" for slot in range(5)]
    assert f"Expected points {court.get_by_test_id('value').text_content()}" in words
    with Image.open(files["PNG"]) as picture:
        assert picture.width >= 1920
        assert (0x1D, 0x42, 0x8A) in {
            colour for _, colour in picture.convert("RGB").getcolors(2**24)
        }  # the Warriors

    for key in ("3", "Escape", "End"):
        page.keyboard.press(key)
    expect(court.get_by_test_id("result")).to_be_visible()
    with page.expect_download() as saved:
        court.get_by_role("button", name="Download SVG").click()
    value, result = (court.get_by_test_id(name).text_content() for name in ("value", "result"))
    assert f"{result} · Q-Ball score {value}" in saved.value.path().read_text("utf-8")


def test_the_keys_still_work_the_replay_after_a_click_beside_it(server, page, scene):
    court = paused(page, server, scene)
    page.get_by_role("radio", name="Saved").click()
    expect(page.get_by_text("No playlists yet")).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(court).to_have_attribute("data-frame", str(ROW + 1))
    page.keyboard.press("Space")
    expect(court).to_have_attribute("data-playing", "true")


def test_the_keyboard_alone_steps_the_timeline_and_reaches_any_play(server, page, scene):
    court = paused(page, server, scene)
    token(court, "defense:4").focus()
    page.keyboard.press("Shift+Tab")
    expect(court.get_by_text("Arrow keys move him")).to_be_visible()
    court.get_by_test_id("timeline").focus()
    page.keyboard.press("ArrowRight")
    expect(court).to_have_attribute("data-frame", str(ROW + 1))
    expect(court).to_have_attribute("data-edited", "false")

    page.locator('[data-possession="0"]').focus()
    for key in ("PageDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(court.get_by_test_id("title")).to_have_text("Post-up")
    expect(page.locator('[data-possession="9"]')).to_be_focused()


def test_the_first_steps_and_the_panels_are_in_view_on_a_phone_and_a_short_laptop(server, new_page, scene):
    page = new_page(viewport={"width": 390, "height": 844})
    court = paused(page, server, scene)
    for name in ("Draw a play", "Get a real game", "Play"):
        expect(page.get_by_role("button", name=re.compile(f"{name}$")).first).to_be_in_viewport(ratio=1)
    page.locator('[data-possession="9"]').click()
    expect(court.get_by_test_id("title")).to_have_text("Post-up")
    expect(court.get_by_test_id("title")).to_be_in_viewport()

    expect(page.get_by_role("radio", name="Find")).to_be_in_viewport(ratio=1)
    page.get_by_role("radio", name="Find").click()
    expect(page.get_by_role("combobox", name="Team")).to_be_in_viewport()
    page.get_by_role("button", name="More").click()
    expect(page.get_by_role("button", name="Deep", exact=True)).to_be_in_viewport(ratio=0.9)
    page.keyboard.press("Escape")

    page.set_viewport_size({"width": 1280, "height": 585})
    for name in ("Storyboard", "What if"):
        expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
    expect(court.locator(".lesson")).to_be_in_viewport(ratio=1)
    expect(court.get_by_test_id("story")).to_be_hidden()
