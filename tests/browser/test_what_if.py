"""The What-if page, used as an analyst would."""

import json
import re

import pytest
from playwright.sync_api import expect

import qball
from qball.analysis.cases import presets
from qball.analysis.edits import moved
from qball.library.saved import SavedWork
from qball.scene import encode_scenes
from tests.browser.driving import LAPTOP, centre, drag, probabilities, settled

CLOSEOUT = presets()["closeout"].original
CORNER = "/what-if?preset=closeout"


def opened(page, url):
    page.goto(url)
    expect(page.get_by_test_id("ranked")).to_be_visible()
    return quiet(page)


def quiet(page):
    """The court, once the page has caught up."""
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    return settled(page.get_by_test_id("court"))


def table(page):
    read = "rows => rows.map(row => [row.dataset.row, Number(row.dataset.points)])"
    return dict(page.locator("[data-row]").evaluate_all(read))


def points_of(scene):
    return {option["option"]: option["expected_points"] for option in qball.score(scene)["options"]}


def choose(page, label, text):
    page.get_by_role("combobox", name=label).fill(text)
    page.get_by_role("option", name=text).first.click()


def show(page, view):
    page.get_by_role("radio", name=view, exact=True).click()


def until_edited(page):
    expect(page.get_by_test_id("ranked")).to_contain_text("change from the original")
    return quiet(page)


def downloaded(page):
    page.get_by_role("button", name="Save").first.click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download JSON").click()
    page.keyboard.press("Escape")
    return json.loads(download.value.path().read_bytes())


def upload(page, name, content):
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )


def test_it_fits_a_laptop_and_a_drag_reaches_the_table_the_explanation_and_the_link(server, page, new_page):
    court = opened(page, server.url + CORNER)
    expect(court).to_contain_text("Scripted")
    expect(page.get_by_text("Turn on React, and the defense answers a drag")).to_be_in_viewport()
    expect(court.locator("[data-halo]")).to_have_count(10)
    waterfall = page.locator(".js-plotly-plot")
    expect(waterfall).to_contain_text("Thompson with the ball")
    for part in (court, waterfall):
        box = part.bounding_box()
        assert box["y"] + box["height"] <= LAPTOP["height"]
    before = table(page)
    assert before == pytest.approx(points_of(CLOSEOUT))
    expect(page.locator("[data-row]").first).to_contain_text("Best")

    redick, thompson = (court.locator(f'[data-player="{slot}"]') for slot in ("defense:0", "offense:0"))
    (x, y), (to_x, to_y) = centre(redick), centre(thompson)
    drag(page, redick, (to_x - x) * 0.72, (to_y - y) * 0.72)
    until_edited(page)
    after, answer = table(page), qball.explain(downloaded(page), "shoot")
    assert after["shoot"] == pytest.approx(answer["explanation"]["value"], abs=1e-4)
    assert after["shoot"] < before["shoot"] - 0.05
    change = round(after["shoot"], 2) - round(before["shoot"], 2)
    expect(page.locator('[data-row="shoot"]')).to_contain_text(f"−{-change:.2f}")
    expect(waterfall).to_contain_text(f"−{-answer['explanation']['parts']['defense:0']:.3f}")
    expect(page.locator(".reasons")).to_contain_text("Redick is tight on Thompson")
    assert float(court.locator('[data-halo="defense:0"]').get_attribute("data-strength")) < 0

    choose(page, "Against", "Hold")
    expect(page.locator(".reasons")).to_contain_text("holding the ball")
    expect(page).to_have_url(re.compile("versus=hold"))
    other = new_page()
    expect(opened(other, page.url)).to_have_attribute("data-edited", "true")
    expect(other.locator(".reasons")).to_have_text(page.locator(".reasons").text_content())
    assert table(other) == after

    page.get_by_role("link", name="Games").click()
    expect(page.get_by_test_id("ranked")).to_be_hidden()
    page.get_by_role("link", name="What-if").click()
    expect(until_edited(page)).to_have_attribute("data-edited", "true")
    assert table(page) == after


def test_players_the_ball_and_the_clocks_can_be_changed_and_undone(server, page):
    court = opened(page, server.url + CORNER + "&view=suggestion")
    expect(court.locator("[data-suggestion]")).to_have_count(5)
    expect(page.get_by_test_id("worth")).to_contain_text("The model suggests")
    before = table(page)

    choose(page, "Swap him for", "Andre Drummond")
    expect(page.get_by_test_id("ranked")).to_contain_text("Drummond’s options")
    assert table(page)["shoot"] < before["shoot"] - 0.1
    for label, seconds in (("Shot clock", "3"), ("Seconds held", "2")):
        address = quiet(page).page.url
        page.get_by_role("spinbutton", name=label).fill(seconds)
        page.keyboard.press("Enter")
        expect(page).not_to_have_url(address)
    scene = downloaded(page)
    assert (scene["shot_clock"], scene["held_seconds"], scene["offense"][0]["player_id"]) == (3, 2, 203083)

    court.locator('[data-player="offense:2"]').dblclick()
    expect(page.get_by_test_id("ranked")).to_contain_text("Green’s options")
    expect(page.get_by_role("spinbutton", name="Seconds held")).to_have_value("0.0")
    expect(page.locator('[data-row="pass:0"]')).to_contain_text("Pass to Drummond")
    court.get_by_role("button", name="Undo").click()
    expect(page.get_by_test_id("ranked")).to_contain_text("Drummond’s options")
    court.get_by_role("button", name="Reset").click()
    expect(page.get_by_test_id("ranked")).to_contain_text("Thompson’s options")
    assert table(page) == before


def test_quick_clicks_on_a_busy_page_select_players_and_change_nothing(server, page):
    court = opened(page, server.url + CORNER + "&view=stand")
    for pause_ms in (0, 10, 20, 40, 80):
        for slot in ("offense:2", "defense:3"):
            page.mouse.click(*centre(court.locator(f'[data-player="{slot}"]')))
            page.wait_for_timeout(pause_ms)
    expect(page.get_by_text("Where should Pierce stand?")).to_be_visible()
    x, y = centre(quiet(page).locator('[data-player="offense:2"]'))
    page.mouse.move(x, y)
    page.mouse.down()
    court.evaluate("court => court.style.translate = '0 12px'")  # as when the page settles under a press
    page.mouse.move(x + 1, y)
    page.mouse.up()
    expect(page.get_by_text("Where should Pierce stand?")).to_be_hidden()
    expect(quiet(page)).to_have_attribute("data-edited", "false")
    assert "scene=" not in page.url


def test_the_map_moves_a_defender_to_its_best_spot_and_two_courts_compare_the_result(server, page):
    court = opened(page, server.url + CORNER + "&view=stand")
    court.locator('[data-player="defense:0"]').click()
    expect(page.get_by_text("Where should Redick stand?")).to_be_visible()
    expect(page.get_by_text("lower is better")).to_be_visible()
    expect(quiet(page).get_by_test_id("heat")).to_be_attached()
    promised = page.locator(".reasons").text_content().split("worth ")[1][:4]
    page.get_by_role("button", name="Move him there").click()
    expect(until_edited(page).get_by_test_id("value")).to_have_text(promised)
    edited = table(page)

    show(page, "Side by side")
    expect(page.get_by_test_id("court")).to_have_count(2)
    choose(page, "What if he chose to", "Pass to Curry")
    happened, alternative = page.get_by_test_id("worth").all()
    expect(happened).to_contain_text(f"Thompson: Shoot{points_of(CLOSEOUT)['shoot']:.2f}")
    expect(alternative).to_contain_text(f"Pass to Curry{edited['pass:1']:.2f}")
    expect(alternative).to_contain_text("percentile of the league’s passes")
    left, right = (each.bounding_box() for each in page.get_by_test_id("court").all())
    assert left["x"] + left["width"] <= right["x"]

    page.set_viewport_size({"width": 390, "height": 844})
    page.wait_for_function("(main => main.scrollWidth <= 390)(document.querySelector('.stMain'))")
    page.set_viewport_size(LAPTOP)

    # One undo history runs through every view.
    page.get_by_role("button", name="Undo").click()
    expect(alternative).to_contain_text(f"Pass to Curry{points_of(CLOSEOUT)['pass:1']:.2f}")
    show(page, "Suggestion")
    expect(page.get_by_test_id("court")).to_have_count(1)
    page.get_by_role("button", name="Redo").click()
    until_edited(page)
    assert table(page) == edited


def test_files_open_or_name_their_fault_and_a_saved_scene_keeps_its_note(serve, server, page, new_page):
    app = serve()
    court = opened(page, app.url + "/what-if?scene=1.cut&view=suggestion")
    expect(page.get_by_text("This link is incomplete or damaged")).to_be_visible()
    page.get_by_role("button", name="Upload").click()
    upload(page, "bad.json", encode_scenes(CLOSEOUT).replace(b'"x": 25.5', b'"x": "wing"'))
    expect(page.get_by_test_id("stAlert").filter(has_text="offense[1].x")).to_be_visible()

    first, second = (b"%d" % player.player_id for player in CLOSEOUT.offense[:2])
    upload(page, "twins.json", encode_scenes(CLOSEOUT).replace(second, first))
    expect(page.get_by_test_id("stAlert").filter(has_text="Klay Thompson")).to_contain_text("floor twice")

    strange = CLOSEOUT
    for slot in range(5, 10):
        strange = moved(strange, slot, 90, 5 * slot)
    upload(page, "two.json", encode_scenes([strange, CLOSEOUT]))
    expect(page.get_by_text("far from real play")).to_be_attached()
    page.get_by_role("spinbutton", name="Which of its 2 scenes").fill("2")
    page.keyboard.press("Enter")
    expect(court).to_contain_text("two.json, scene 2 of 2")
    page.keyboard.press("Escape")

    name, note = "<b>Corner</b> *3*", "<img src=x> **Close out** :smile:"
    page.get_by_role("button", name="Save").first.click()
    page.get_by_role("textbox", name="Name").fill(name)
    page.get_by_role("textbox", name="Note").fill(note)
    page.get_by_role("textbox", name="Add to a playlist").fill("Tuesday")  # with no Enter
    page.get_by_role("button", name="Save to the library").click()
    expect(page.get_by_test_id("stToast")).to_contain_text(name)
    work = SavedWork(app.library)
    (saved,), (playlist,) = work.scenes(), work.playlists()
    assert (saved.title, saved.note, saved.edited, playlist.name) == (name, note, CLOSEOUT, "Tuesday")
    assert [item.content for item in work.items(playlist.playlist_id)] == [saved]

    # A colleague's library lacks the scene, and the address still opens it.
    expect(page).to_have_url(re.compile("saved=.*scene="))
    other = new_page()
    expect(opened(other, page.url.replace(app.url, server.url))).to_contain_text(name)
    assert table(other) == pytest.approx(points_of(CLOSEOUT))
    other.get_by_role("button", name="Save").first.click()
    expect(other.get_by_role("button", name="Save to the library")).to_be_visible()

    expect(opened(other, page.url)).to_contain_text(name)
    expect(other.locator(".said.note")).to_have_text(note)
    other.get_by_role("button", name="Save").first.click()
    other.get_by_role("textbox", name="Name").fill("Corner")
    other.get_by_role("button", name="Save changes").click()
    expect(other.get_by_test_id("court")).not_to_contain_text(name)
    assert [(each.saved_id, each.title) for each in work.scenes()] == [(saved.saved_id, "Corner")]
    other.get_by_role("button", name="Delete saved scene").click()
    other.get_by_role("button", name="Delete", exact=True).click()
    expect(other.get_by_role("button", name="Undo delete")).to_be_visible()
    assert work.scenes() == []


def test_one_click_brings_a_frame_from_replay_with_its_edits_and_model_and_back_returns(server, page):
    page.goto(server.url + "/?game=demo&period=1&clock=718&model=factors")
    court = settled(page.get_by_test_id("court"))
    drag(page, court.locator('[data-player="defense:1"]'), 40, 30)
    expect(page).to_have_url(re.compile("moved="))
    replayed, in_replay = probabilities(court), page.url
    court.get_by_role("button", name="What if").click()
    assert probabilities(until_edited(page)) == pytest.approx(replayed, abs=1e-5)
    expect(court).to_contain_text("Scripted")
    page.reload()
    assert probabilities(until_edited(page)) == pytest.approx(replayed, abs=1e-5)
    expect(page.get_by_label("Factor model").first).to_be_checked()

    address = page.url
    page.mouse.move(*centre(court.locator('[data-player="defense:0"]')))
    page.mouse.down()
    page.mouse.move(*centre(court.locator('[data-player="offense:3"]')), steps=5)
    page.evaluate("new Promise(requestAnimationFrame)")
    while_dragging = probabilities(court)
    page.mouse.up()
    expect(page).not_to_have_url(address)
    scene = downloaded(page)
    for motion in (False, True):
        expected = {
            each["option"]: each["probability"] for each in qball.score(scene, motion=motion)["options"]
        }
        if motion:
            page.get_by_text("Factor model", exact=True).click()
            expect(page).not_to_have_url(re.compile("model="))
        read = "rows => rows.map(row => [row.dataset.row, Number(row.dataset.likely)])"
        assert probabilities(quiet(page)) == pytest.approx(expected, abs=1e-4)
        assert dict(page.locator("[data-row]").evaluate_all(read)) == pytest.approx(expected, abs=1e-4)
        assert (while_dragging == pytest.approx(expected, abs=1e-4)) is not motion

    # A name of any length leaves the table its width.
    ranked = page.get_by_test_id("ranked")
    width = ranked.bounding_box()["width"]
    widen = """table => {
        table.querySelectorAll("th:first-child").forEach(cell => cell.prepend("Antetokounmpo".repeat(2)));
        return table.offsetWidth;
    }"""
    assert ranked.evaluate(widen) == pytest.approx(width, abs=1)

    choose(page, "Open a scene", "Drive and kick")
    expect(page).to_have_url(re.compile("preset=drive-and-kick"))
    page.go_back()
    assert probabilities(until_edited(page)) == pytest.approx(expected, abs=1e-4)
    page.go_back()
    expect(page).to_have_url(in_replay)
    expect(court.get_by_role("button", name="What if")).to_be_visible()
    assert probabilities(court) == pytest.approx(replayed, abs=1e-5)


def test_a_clock_typed_just_before_a_drag_is_kept_and_can_be_undone(server, page):
    court, clock = opened(page, server.url + CORNER), page.get_by_role("spinbutton", name="Shot clock")
    clock.fill("5")  # with no Enter
    drag(page, court.locator('[data-player="defense:0"]'), 40, 30)
    expect(page.get_by_role("combobox", name="Player")).to_have_value(re.compile("defense"))
    quiet(page)
    scene = downloaded(page)
    assert (scene["shot_clock"], scene["defense"][0]["x"] != CLOSEOUT.defense[0].x) == (5, True)
    court.get_by_role("button", name="Reset").click()
    expect(clock).to_have_value(f"{CLOSEOUT.shot_clock:.1f}")
