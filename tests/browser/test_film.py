"""A coach marks up a play, and ties his own video to the court."""

import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from qball.analysis.replay import clip_of
from qball.library.bookmarks import Bookmark
from qball.library.saved import SavedWork
from qball.library.store import Library
from qball.library.video_marks import VideoMarks
from tests.browser.driving import centre, drag
from tests.film.games import SHOWN_TIME, imported, write_video

LEAD_IN = 3.0  # seconds of video before the game


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def scrub(page, row):
    page.get_by_test_id("timeline").fill(str(row))
    expect(page.get_by_test_id("court")).to_have_attribute("data-frame", str(row))


def video_shows(page, seconds):
    """By its picture, to within a frame."""
    near = f"([video, at]) => Math.abs((({SHOWN_TIME})(video) ?? Infinity) - at) < 0.05"
    page.wait_for_function(near, arg=[page.get_by_test_id("game-video").element_handle(), seconds])


def move_video(page, seconds):
    """At the worst moment: just before the court is drawn, and so before the video tells of it."""
    move = """(video, at) => new Promise((done) => {
        requestAnimationFrame(() => done((video.currentTime = at)));
        video.dispatchEvent(new Event("timeupdate"));
    })"""
    page.get_by_test_id("game-video").evaluate(move, seconds)


def mark_up(page):
    court = page.get_by_test_id("court")
    press(page, "Mark up")
    for row, name in ((20, "Start here"), (45, "End here")):
        scrub(page, row)
        press(page, name)
    scrub(page, 30)
    press(page, "Arrow")
    drag(page, court.locator('[data-player="offense:1"]'), 60, -50)
    press(page, "Spotlight")
    page.mouse.click(*centre(court.locator('[data-player="defense:2"]')))
    expect(court.locator("[data-shape]")).to_have_count(2)
    expect(court).to_have_attribute("data-edited", "false")
    press(page, "Mark up")


def the_entry_pauses_with_its_drawings_and_then_moves_on(page):
    court = page.get_by_test_id("court")
    press(page, "Play all")
    expect(page.get_by_test_id("entry-note")).to_have_text("<b>Watch</b> the corner")
    expect(court).to_have_attribute("data-frame", "30")
    expect(page.get_by_test_id("entry-range")).to_have_attribute("data-first", "20")
    expect(court.locator("[data-shape=arrow]")).to_have_count(1)
    lit = centre(court.locator("[data-shape=spotlight]"))
    assert lit == pytest.approx(centre(court.locator('[data-player="defense:2"]')), abs=2)
    page.keyboard.press(" ")
    expect(page.get_by_test_id("entry-range")).to_have_attribute("data-first", "0")
    expect(court.locator("[data-shape]")).to_have_count(0)


def open_video(page, path):
    press(page, "My video")
    page.get_by_test_id("video-file").set_input_files(path)


def the_two_move_together(page, times):
    """`times` has each possession's rows in the video."""
    court = page.get_by_test_id("court")
    scrub(page, 90)
    video_shows(page, times[0][90])
    move_video(page, times[0][15])
    expect(court).to_have_attribute("data-frame", "15")
    move_video(page, times[0][-1] + 8)
    expect(page.get_by_test_id("video-status")).to_contain_text("no tracked play")
    move_video(page, times[1][-30])
    expect(court).to_have_attribute("data-frame", str(len(times[1]) - 30))
    expect(page.get_by_test_id("video-status")).to_contain_text("unless the video is cut")
    press(page, "Play")
    expect(court).to_have_attribute("data-frame", str(len(times[1]) - 1))
    video_shows(page, times[1][-1])


def test_a_film_session(serve, new_page, tmp_path):
    game, plays = imported(Library().folder)
    work = SavedWork(Library().folder)
    entries = [Bookmark.of(game.game_id, plays.possessions, each) for each in (0, 1)]
    work.add("Film", entries, "<b>Watch</b> the corner")
    times = [game.tracking.time[clip_of(game, plays, each).frames] + LEAD_IN for each in (0, 1)]
    video = write_video(tmp_path / "game.webm", times[1][-1] + 1)
    app, page, uploads = serve(library=Library().folder), new_page(), []
    page.on("request", lambda request: request.method == "GET" or uploads.append(request.url))

    paused = f"game={game.game_id}&period=1&clock={entries[0].start_clock - 1:.2f}"
    page.goto(f"{app.url}/?{paused}&panel=Saved&playlist=1&item=1")
    mark_up(page)
    scrub(page, 60)
    open_video(page, video)
    expect(page.get_by_test_id("video-status")).to_contain_text("Q1 has no mark yet")
    move_video(page, times[0][60])
    press(page, "Set mark")
    expect(page.get_by_test_id("video-status")).to_have_text("In step.")
    the_two_move_together(page, times)
    page.get_by_role("button", name="XML", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name=re.compile("Download 2 clips")).click()
    first = ElementTree.parse(download.value.path()).find(".//instance")
    assert [float(first.findtext(end)) for end in ("start", "end")] == pytest.approx(
        times[0][[20, 45]], abs=0.02
    )
    assert (len(VideoMarks(Library().folder, game.game_id).all()), uploads) == (1, [])
    page.close()

    guest = new_page(extra_http_headers={"X-Forwarded-For": "192.0.2.7"})  # as behind a proxy: read-only
    guest.goto(f"{app.url}/?panel=Saved")
    the_entry_pauses_with_its_drawings_and_then_moves_on(guest)
    scrub(guest, 10)
    open_video(guest, video)
    video_shows(guest, times[1][10])
    for name in ("Mark up", "New mark", "Set mark"):
        expect(guest.get_by_role("button", name=name, exact=True)).to_be_hidden()
