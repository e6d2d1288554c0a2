"""The Factors, Players and Model pages, as a presenter uses them."""

import re
import struct
from xml.etree import ElementTree

from playwright.sync_api import expect

from qball.figures.theme import DARK, LIGHT
from qball.models.card import read_card


def first_slide(page, title):
    """The top slide, once it shows that title."""
    slide = page.get_by_test_id("slide").first
    expect(slide.locator("svg text", has_text=title).first).to_be_visible()
    expect(page.locator(".deck")).to_have_attribute("data-state", "drawn")
    return slide


def download(page, slide, button):
    with page.expect_download() as event:
        slide.get_by_role("button", name=button, exact=True).click()
    return event.value.suggested_filename, event.value.path().read_bytes()


def paper(svg):
    fill = ElementTree.fromstring(svg).find("{http://www.w3.org/2000/svg}rect").get("style")
    return "#" + bytes(map(int, re.findall(r"\d+", fill)[:3])).hex()


def test_a_grid_and_a_panel_download_in_both_formats_and_themes(server, page):
    page.goto(f"{server.url}/factors")
    slide = first_slide(page, "Where players shoot")
    box = slide.bounding_box()
    assert box["y"] + box["height"] <= page.viewport_size["height"]

    name, png = download(page, slide, "PNG")
    assert name == "qball-where-players-shoot-1-of-2-light.png"
    assert struct.unpack(">II", png[16:24]) == (2560, 1440)
    assert paper(download(page, slide, "SVG")[1]) == LIGHT.paper

    panel = slide.locator(".slide-link").nth(1)
    factor = panel.get_attribute("aria-label").lower()
    panel.click()
    first_slide(page, f"Where players shoot: {factor}").get_by_role("button", name="Dark").click()
    _, svg = download(page, slide, "SVG")
    assert paper(svg) == DARK.paper
    assert factor.encode() in svg and svg.count(b"data:image/png") == 3  # two maps and the scale

    expect(page).to_have_url(re.compile("factor=.*&theme=dark$"))
    page.reload()
    expect(slide.get_by_role("button", name="Light")).to_be_visible()
    first_slide(page, f"Where players shoot: {factor}").get_by_role("button", name="All panels").click()
    first_slide(page, "(1 of 2)").locator(".slide-link").first.click()
    first_slide(page, "Where players shoot: ")
    page.get_by_role("radio", name="Time").click()
    first_slide(page, "Time with the ball")


def test_every_topic_draws_and_follows_a_dark_page(server, new_page):
    page = new_page(color_scheme="dark")
    page.goto(f"{server.url}/factors")
    for topic, title in {
        "Receiving": "Where players get the ball",
        "Pass pairs": "Where passes go",
        "Shot defense": "What stops a shot",
        "Lane defense": "in the lane",
        "Rim-side defense": "on the rim side",
    }.items():
        page.get_by_role("radio", name=topic).click()
        slide = first_slide(page, title)
    expect(slide.locator(".slide-frame")).to_have_css("background-color", "rgb(14, 19, 27)")
    page.emulate_media(color_scheme="light")
    expect(slide.locator(".slide-frame")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_a_click_on_the_court_moves_the_pass_map(server, page):
    page.goto(f"{server.url}/factors?topic=Pass+map")
    court = first_slide(page, "Passes from and to").locator(".slide-link").last
    for across, down, place in [(0.98, 0.1, "right corner three"), (0.33, 0.5, "left elbow")]:
        box = court.bounding_box()
        court.click(position={"x": across * box["width"], "y": down * box["height"]})
        first_slide(page, f"Passes from and to the {place}")
    page.reload()
    first_slide(page, "Passes from and to the left elbow")


def test_a_visit_to_factors_and_replay_keeps_the_choices_of_both(server, page):
    page.goto(f"{server.url}/factors")
    first_slide(page, "(1 of 2)").locator(".slide-link").first.click()
    first_slide(page, "Where players shoot: ")
    page.get_by_role("link", name="Replay").click()
    expect(page.get_by_role("radio", name="Game")).to_be_checked()
    page.get_by_role("link", name="Factors").click()
    first_slide(page, "Where players shoot: ")


def test_presenting_hides_every_control_and_turns_the_slides(server, page):
    page.goto(f"{server.url}/factors")
    first_slide(page, "(1 of 2)").get_by_role("button", name="Present").click()
    controls = page.locator(
        "button:not(.slide-link, .slide-remote *):visible, input:visible, header a:visible"
    )
    expect(controls).to_have_count(0)
    page.keyboard.press("ArrowRight")
    shown = page.locator(".slide:visible")
    expect(shown).to_have_count(1)
    expect(shown).to_contain_text("(2 of 2)")
    expect(page).to_have_url(f"{server.url}/factors?present=2")
    page.evaluate("document.activeElement.blur()")  # where a few Tabs leave it
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(f"{server.url}/factors?present=3")
    page.keyboard.press("ArrowRight")
    expect(shown).to_contain_text("Where players get the ball")
    expect(page).to_have_url(f"{server.url}/factors?topic=Receiving&present=1")
    page.get_by_role("button", name="Previous slide").click()
    expect(page).to_have_url(f"{server.url}/factors?present=3")
    page.get_by_role("button", name="Stop presenting").click()
    expect(page).to_have_url(f"{server.url}/factors")
    expect(page.get_by_role("radio", name="Receiving")).to_be_visible()

    page.goto(f"{server.url}/model?present=1")
    first_slide(page, "What will he do next?")
    expect(controls).to_have_count(0)
    screen = page.context.new_cdp_session(page)
    for kind, xs in (("touchStart", [900]), ("touchMove", [750]), ("touchMove", [600]), ("touchEnd", [])):
        screen.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": 60} for x in xs]}
        )
    expect(page).to_have_url(f"{server.url}/model?present=2")
    page.keyboard.press("Escape")
    expect(page).to_have_url(f"{server.url}/model")
    page.goto(f"{server.url}/model?present=0")
    expect(first_slide(page, "What will he do next?").get_by_role("button", name="Present")).to_be_visible()


def test_players_are_found_with_accents_and_compared(server, page):
    page.goto(f"{server.url}/players")
    search = page.get_by_placeholder("Search any player")
    search.fill("Jokić")
    first_slide(page, "Nikola Jokic")
    search.fill("curry")
    first_slide(page, "Stephen Curry")
    page.get_by_role("button", name="Seth Curry").click()
    first_slide(page, "Seth Curry")
    search.fill("Schroeder")
    expect(page.get_by_text("Listed as Dennis Schroder")).to_be_visible()
    similar = first_slide(page, "Dennis Schroder").locator(".slide-link").first
    name = similar.get_attribute("aria-label")
    similar.click()
    first_slide(page, f"Dennis Schroder and {name}")
    comparison = page.url
    assert "player=Schroeder&versus=" in comparison
    page.get_by_role("button", name="His plays").click()
    expect(page).to_have_url(re.compile(r"panel=Find&player=203471"))
    expect(page.get_by_text("No play matches")).to_be_visible()
    for come_back in (page.go_back, page.reload):
        come_back()
        first_slide(page, f"Dennis Schroder and {name}")
        expect(page).to_have_url(comparison)
    search.fill("**nobody** <i>")
    expect(page.get_by_text("Nobody matches “**nobody** <i>”")).to_be_visible()
    expect(page.get_by_test_id("slide")).to_have_count(0)


def test_the_model_page_shows_the_figures_of_the_bundle(server, page):
    card = read_card()
    page.goto(f"{server.url}/model")
    loss = card.evaluation["log_loss"]["motion"]["overall"]
    expect(first_slide(page, "What will he do next?")).to_contain_text(f"{loss:.3f}")
    page.get_by_role("radio", name="Values").click()
    skill = card.evaluation["value"]["shots"]["skill"]
    expect(first_slide(page, "Are the values worth")).to_contain_text(f"{skill:.2%}")
    page.get_by_role("radio", name="Trained on").click()
    expect(page.get_by_text(f"{card.training['shots']:,}", exact=True)).to_be_visible()
