"""The manual's pictures, taken of the running app on the scripted demo: `make pictures`."""

import io
import tempfile
from pathlib import Path

from PIL import Image, PngImagePlugin
from playwright.sync_api import expect, sync_playwright

import qball
from qball.models.card import read_card
from qball.paths import ASSETS
from tests.browser.driving import CHECKOUT, LAPTOP, chromium_path, drag, running_app, settled
from tests.browser.videos import open_dialog, save_video

FOLDER = CHECKOUT / "docs" / "pictures"
MODEL_KEY = "model"  # each picture's metadata names the model whose numbers it shows
PICK_AND_ROLL = "/?game=demo&period=1&clock=705.8"


def choose(page, name):
    page.get_by_role("radio", name=name, exact=True).click()


def first_slide(page):
    slide = page.locator(".js-plotly-plot").first
    expect(slide.locator("svg text").first).to_be_visible()
    return slide


def replay(page, url):
    page.goto(url + PICK_AND_ROLL)
    court = settled(page.get_by_test_id("court"))
    drag(page, court.locator('[data-player="defense:1"]'), 70, -40)
    expect(settled(court)).to_have_attribute("data-edited", "true")
    return page


def find(page, url):
    page.goto(url + PICK_AND_ROLL)
    settled(page.get_by_test_id("court"))
    choose(page, "Find")
    page.get_by_role("button", name="Made", exact=True).click()
    expect(page.get_by_role("button", name="Clear", exact=True)).to_be_visible()
    return page


def review(page, url):
    page.goto(url + PICK_AND_ROLL)
    settled(page.get_by_test_id("court"))
    choose(page, "Review")
    choose(page, "Best")
    page.get_by_text("Green finds Bogut").nth(1).wait_for()  # in the list, as well as beside the court
    page.get_by_text("Iguodala finds Curry").click()
    current = page.get_by_test_id("decisions").locator("[aria-current]")
    expect(current).to_contain_text("Iguodala finds Curry")
    settled(page.get_by_test_id("court"))
    return page


def storyboard(page, url):
    page.goto(url + PICK_AND_ROLL)
    settled(page.get_by_test_id("court"))
    page.get_by_role("button", name="Storyboard").click()
    return first_slide(page)


def what_if(page, url):
    page.goto(f"{url}/what-if?preset=closeout")
    expect(settled(page.get_by_test_id("court")).locator("[data-halo]")).to_have_count(10)
    first_slide(page)
    return page


def draw(page, url):
    play = qball.draw("horns").screen("Green", (30, 29.5)).dribble((33, 31), (28, 37), (17, 37))
    play = play.cut("Green", (8, 28)).cut("Bogut", (31, 20)).pass_to("Green").shoot()
    page.goto(f"{play.link(url)}&view=compare")
    page.get_by_role("button", name="Play the run").wait_for()  # it has stopped on the shots
    return page


def scout(page, url):
    page.goto(f"{url}/scout?team=GSW")
    page.get_by_text("Stay home").first.wait_for()
    return page


def factors(page, url):
    page.goto(f"{url}/factors")
    return first_slide(page)


def players(page, url):
    page.goto(f"{url}/players?player=Stephen+Curry&versus=DeAndre+Jordan")
    expect(first_slide(page)).to_contain_text("DeAndre Jordan")
    return first_slide(page)


def rankings(page, url):
    page.goto(f"{url}/rankings")
    expect(page.get_by_role("table")).to_contain_text("Shot-making")
    return page


SUBJECTS = (replay, find, review, storyboard, what_if, draw, scout, factors, players, rankings)


def take(subject, page, url, folder):
    shown = subject(page, url)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    page.mouse.move(0, 0)
    metadata = PngImagePlugin.PngInfo()
    metadata.add_text(MODEL_KEY, read_card(ASSETS / "model").fingerprint)
    picture = Image.open(io.BytesIO(shown.screenshot(animations="disabled")))
    picture.save(folder / f"{subject.__name__}.png", optimize=True, pnginfo=metadata)


def moving_picture(page, url, folder):
    """The README's: a GIF, just as a user would download it."""
    page.goto(url + PICK_AND_ROLL)
    settled(page.get_by_test_id("court"))
    save_video(open_dialog(page, "GIF", "720p"), folder).replace(folder / "demo.gif")


def main():
    expect.set_options(timeout=60_000)
    FOLDER.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        running_app(Path(scratch, "library")) as app,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium_path())
        for subject in SUBJECTS:
            with browser.new_page(viewport=LAPTOP) as page:
                take(subject, page, app.url, FOLDER)
        with browser.new_page(viewport=LAPTOP) as page:
            page.set_default_timeout(120_000)
            moving_picture(page, app.url, FOLDER)


if __name__ == "__main__":
    main()
