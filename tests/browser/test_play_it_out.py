"""Play it out, from a paused Replay to a shared link."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

import qball
from qball.library.saved import SavedWork
from tests.browser.driving import settled


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name, exact=True).click()
    return download.value


def test_a_pass_is_played_out_watched_downloaded_and_shared(server, page, new_page):
    page.goto(f"{server.url}/?game=demo&period=1&clock=708")
    settled(page.get_by_test_id("court"))
    page.get_by_role("button", name="Play it out").click()
    court = page.locator(".court.runs")  # a page that is being replaced keeps its own court for a moment
    spread = page.get_by_test_id("spread")
    expect(spread).to_contain_text("200 simulated runs")

    page.get_by_role("combobox", name="What he does first").select_option(label="Pass to Thompson")
    page.get_by_role("button", name="Good", exact=True).click()  # before the first answer has come
    expect(page).to_have_url(re.compile(r"first=pass%3A\d&run=good"))
    expect(court).to_have_attribute("aria-busy", "false")
    runs = qball.open_scene(page.url).play_out("Thompson")
    expect(spread).to_contain_text(f"average {runs.expected_points:.2f}")
    expect(page.get_by_test_id("title")).to_have_text(runs.run("good").clip.title)
    expect(court.locator(".shot-map [data-run]")).to_have_count(int(runs.shooters["runs"].sum()))

    page.get_by_role("button", name=re.compile("^Thompson")).click()
    expect(page).to_have_url(re.compile(r"run=\d+"))
    number = int(page.url.rpartition("=")[2])
    expect(court).to_have_attribute("data-run", str(number))
    assert runs.runs.loc[number, "player"] == "Thompson"
    assert "simulated run" in downloaded(page, "Download SVG").path().read_text("utf-8")
    rows = list(csv.DictReader(io.StringIO(downloaded(page, "Download run").path().read_text("utf-8-sig"))))
    assert {(row["source"], row["run"]) for row in rows} == {("simulated", str(number))}
    answer = qball.simulate(downloaded(page, "Download play file").path())
    assert answer["expected_points"] == pytest.approx(runs.expected_points, abs=1e-4)

    link = page.url
    page.get_by_role("button", name="What if", exact=True).click()
    expect(page.get_by_test_id("ranked")).to_be_visible()
    expect(page.locator(".court.still")).to_contain_text("Simulated run, after")
    expect(page).not_to_have_url(link)  # the address is written last
    page.go_back()
    expect(court).to_have_attribute("data-run", str(number))
    page.close()
    other = new_page()
    other.goto(link)
    expect(other.get_by_test_id("story")).to_have_text(runs.run(number).clip.story)


def test_a_playlist_plays_a_saved_run_and_moves_on(serve, page):
    app = serve()
    scene = qball.open_game("demo", library=app.library).possession(0).scene(seconds=4)
    scene.play_out("shoot").run("typical").save("His shot")
    scene.save("The scene")
    work = SavedWork(app.library)
    for saved in sorted(work.scenes(), key=lambda each: each.title):
        work.add_once("Talk", saved)
    page.goto(f"{app.url}/?panel=Saved")
    page.get_by_role("button", name="Play all").click()
    entries = page.get_by_role("navigation", name="Playlist").locator("[data-play]")
    expect(entries).to_have_text([re.compile("Simulated run"), re.compile("Saved scene")])
    expect(entries.nth(1)).to_have_attribute("aria-current", "true")
