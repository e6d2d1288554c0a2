"""The Games page, and the button that gets a first real game."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from qball.library.store import Library
from qball.readers.catalogue import FIRST_GAME_ID
from tests import files
from tests.mirror import archive_path, running_mirror


def upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


@pytest.fixture
def mirror(tmp_path):
    with running_mirror(tmp_path, [FIRST_GAME_ID, "0021500001"]) as running:
        yield running


def test_upload_report_add_play_by_play_and_remove(serve, page):
    game = files.sample_game()
    game = replace(game, teams=(replace(game.teams[0], abbreviation="<b>*L*</b>"), game.teams[1]))
    page.goto(f"{serve().url}/games")
    page.get_by_role("tab", name="Upload").click()
    page.locator("input[type=file]").set_input_files(
        [upload("game.json", files.raw_json(game)), upload("__bad__.json", b"{")]
    )
    expect(page.get_by_text("__bad__.json: its JSON is damaged")).to_be_visible()
    expect(page.get_by_text("Imported 0029900001 GSW at <b>*L*</b>")).to_be_visible()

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


def test_one_click_gets_a_real_game_and_the_list_gets_more(serve, page, mirror):
    app = serve(QBALL_SOURCE=mirror.url, QBALL_CATALOGUE=str(mirror.catalogue))
    page.goto(app.url)
    button = page.get_by_role("button", name="Get a real game")
    expect(button).to_be_visible()
    assert mirror.requests == []
    mirror.faults[archive_path(FIRST_GAME_ID)] = [404]
    button.click()
    expect(page.get_by_text("HTTP 404")).to_be_visible()
    button.click()
    expect(page).to_have_url(re.compile(f"game={FIRST_GAME_ID}"))
    expect(page.get_by_test_id("court")).to_be_visible()
    assert Library().info(FIRST_GAME_ID).has_play_by_play

    page.goto(f"{app.url}/games")
    page.get_by_role("tab", name="Public games").click()
    page.get_by_role("button", name="Download all 2").click()
    expect(page.get_by_text("Imported 0021500001")).to_be_visible()
    assert mirror.requests.count(archive_path(FIRST_GAME_ID)) == 2
