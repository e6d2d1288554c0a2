"""The Games page, the button that gets a first real game, and the tray that follows their jobs."""

import json
import re
import signal
import threading
from dataclasses import replace

import psutil
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

import qball
from qball.library.store import Library
from qball.readers.catalogue import FIRST_GAME_ID
from tests import files
from tests.browser.driving import drag
from tests.mirror import archive_path, running_mirror

SECOND = "0021500001"


def upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


@pytest.fixture
def mirror(tmp_path):
    with running_mirror(tmp_path, [FIRST_GAME_ID, SECOND]) as running:
        yield running


def test_upload_report_add_play_by_play_and_remove(serve, page):
    game = files.sample_game()
    game = replace(game, teams=(replace(game.teams[0], abbreviation="<b>*L*"), game.teams[1]))
    page.goto(f"{serve().url}/games")
    page.get_by_role("tab", name="Upload").click()
    page.locator("input[type=file]").set_input_files(
        [upload("game.json", files.raw_json(game)), upload("__bad__.json", b"{")]
    )
    expect(page.get_by_text("__bad__.json: its JSON is damaged")).to_be_visible()
    expect(page.get_by_text("Imported 0029900001 GSW at <b>*L*")).to_be_visible()

    page.get_by_role("tab", name="Your library").click()
    expect(page.get_by_text("its results are unknown")).to_be_visible()
    for log, message in [
        (replace(game, game_id="0029900002"), "game 0029900002, not of 0029900001"),
        (game, "Updated"),
    ]:
        if not page.get_by_test_id("stPopoverBody").is_visible():
            page.get_by_role("button", name="Add play-by-play").click()
        page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(
            upload("log.csv", files.v2_csv(log))
        )
        expect(page.get_by_text(message)).to_be_visible()
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator("dt:text-is('Shots in the play-by-play') + dd")).to_have_text("2")

    page.get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Keep it").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert len(Library().games()) == 1
    page.get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Remove game").click()
    expect(page.get_by_text("No games yet")).to_be_visible()
    assert Library().games() == []


def test_one_click_gets_a_real_game_whatever_the_viewer_does_meanwhile(serve, page, mirror):
    app = serve(QBALL_SOURCE=mirror.url, QBALL_CATALOGUE=str(mirror.catalogue))
    page.goto(app.url)
    button, tray = page.get_by_role("button", name="Get a real game"), page.get_by_test_id("jobs")
    court = page.get_by_test_id("court")
    expect(button).to_be_visible()
    assert mirror.requests == []
    released = threading.Event()
    mirror.faults[archive_path(FIRST_GAME_ID)] = [404, released]
    button.click()  # while the model loads
    expect(page.get_by_text("HTTP 404")).to_be_visible()
    expect(tray).to_contain_text("Download failed")

    place = court.bounding_box()
    button.click()
    expect(tray).to_contain_text("Downloading GSW at LAC")
    assert court.bounding_box() == place
    drag(page, court.locator("[data-player]").last, 30, 20)
    page.get_by_role("link", name="Model").click()
    page.reload()
    expect(tray).to_contain_text("Downloading GSW at LAC")
    released.set()
    expect(tray).to_contain_text("Download finished")
    tray.get_by_role("button", name="Watch").click()
    expect(page).to_have_url(re.compile(f"game={FIRST_GAME_ID}"))
    expect(tray.get_by_text("Download finished")).to_be_hidden()
    assert Library().info(FIRST_GAME_ID).has_play_by_play

    Library().remove(FIRST_GAME_ID)
    page.goto(f"{app.url}/games")
    button.click()
    expect(page).to_have_url(re.compile(f"game={FIRST_GAME_ID}"))  # he waited, so it opens by itself


def test_a_download_obeys_the_owner_alone_spares_a_dialog_and_ends_with_the_app(serve, page, mirror):
    qball.fetch(FIRST_GAME_ID, **mirror.options)
    app = serve(QBALL_SOURCE=mirror.url, QBALL_CATALOGUE=str(mirror.catalogue))
    released, tray = threading.Event(), page.get_by_test_id("jobs")
    mirror.faults[archive_path(SECOND)] = [threading.Event(), released]
    runs = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda _: runs.append(socket.url)))
    page.clock.install()
    page.goto(f"{app.url}/games")
    page.get_by_role("tab", name="Public games").click()
    page.get_by_role("button", name="Download all 2").click()
    expect(tray).to_contain_text("50%")

    feed = f"{app.url.replace('http', 'ws')}/court/jobs"
    with connect(feed, origin=app.url, proxy=None) as owner:
        (job,) = json.loads(owner.recv(60))["jobs"]
    with connect(feed, origin=app.url, proxy=None, additional_headers={"Via": "1.1 proxy"}) as visitor:
        assert json.loads(visitor.recv(60))["jobs"] == []
        visitor.send(json.dumps({"action": "cancel", "job_id": job["id"]}))
        with pytest.raises(ConnectionClosed, match="1008"):
            visitor.recv(60)
    while archive_path(SECOND) not in mirror.requests:
        expect(tray).to_contain_text("Downloading 2 games")
    tray.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled downloading 2 games. No game was added.")).to_be_visible()
    assert psutil.Process(app.pid).children() == []

    page.get_by_role("button", name="Download all 2").click()
    expect(tray).to_contain_text("Downloading 2 games")
    page.get_by_role("tab", name="Your library").click()
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    runs.clear()
    released.set()
    expect(tray).to_contain_text("1 unchanged, 1 imported")
    page.clock.run_for(3000)
    expect(page.get_by_role("dialog")).to_be_visible()
    assert runs == []
    page.get_by_role("button", name="Keep it").click()
    expect(page.get_by_text(f"Imported {SECOND}")).to_be_visible()
    page.reload()
    expect(page.get_by_text(f"Imported {SECOND}")).to_be_visible()
    tray.get_by_role("button", name="Dismiss").click()
    expect(tray).to_be_hidden()

    Library().remove(SECOND)
    mirror.faults[archive_path(SECOND)] = ["stalled"]
    page.get_by_role("tab", name="Public games").click()
    page.get_by_role("button", name="Download all 2").click()
    assert mirror.stalled.wait(120)
    page.close()
    server = psutil.Process(app.pid)
    workers = server.children(recursive=True)
    server.send_signal(signal.SIGINT)
    assert psutil.wait_procs([server, *workers], timeout=30)[1] == []
