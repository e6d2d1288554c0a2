"""What is typed or done survives the court playing on, and the server going away."""

import re

import pytest
from playwright.sync_api import expect

from qball.library.saved import SavedWork
from tests.browser.conftest import PATIENCE_MS
from tests.browser.driving import LAPTOP, QBALL, drag, probabilities, running, settled, unused_port
from tests.browser.test_tasks import listed, switch
from tests.browser.whiteboard import Coach
from tests.season.league import PLAYS, small_league

NOTE = "Reject the screen, rotate early"  # its letters are shortcuts of the court's, and of Streamlit's


@pytest.fixture
def tabs(browser):
    """Four viewers, whose consoles may complain of the server's absence. Only the one in front draws
    more than twice a second."""
    context, errors = browser.new_context(viewport=LAPTOP), []
    context.set_default_timeout(PATIENCE_MS)
    context.on("weberror", lambda error: errors.append(error.error))
    yield [context.new_page() for _ in range(4)]
    context.close()
    assert not errors


def drag_with_no_server(page):
    page.bring_to_front()
    court = page.get_by_test_id("court")
    drag(page, court.locator('[data-player="defense:0"]'), 90, 40)
    expect(court).to_have_attribute("data-edited", "true")
    expect(court.get_by_test_id("value")).to_have_text("–")
    expect(court.locator("[data-option]:visible")).to_have_count(0)


def deletions_ask_first_and_can_be_undone(page, work):
    (playlist,) = work.playlists()
    items, undo = work.items(playlist.playlist_id), page.get_by_role("button", name="Undo delete")
    switch(page, "Saved")
    for steps in (["Remove from the playlist", "Remove"], ["Edit", "Delete playlist", "Delete"]):
        for label in steps:
            assert work.items(playlist.playlist_id) == items
            page.get_by_role("button", name=label, exact=True).first.click()
        expect(undo).to_be_visible()
        assert items[0] not in work.items(playlist.playlist_id)
        undo.click()
        expect(undo).to_be_hidden()
        assert work.items(playlist.playlist_id) == items


def a_drawing_is_saved_whole_and_plays_from_its_playlist(coach, work, url):
    page, title = coach.page, "<b>Pull-up</b> :fire:"
    coach.heard()
    coach.press("Save")
    page.get_by_role("textbox", name="Name").fill(title)
    page.get_by_role("textbox", name="Add to a playlist").fill("Sets")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("saved="))
    (saved,) = work.drawings()
    assert (saved.drawing.title, len(saved.drawing.steps[0]), saved.drawing.shot) == (title, 1, True)
    work.add("Sets", work.scenes())
    page.goto(f"{url}/?panel=Saved")
    page.get_by_role("button", name="Play all").click()
    expect(page.get_by_test_id("drawn-play")).to_contain_text(title)
    expect(page.get_by_role("button", name="Open in What-if")).to_be_visible()  # the list has moved on


def test_notes_drags_and_clicks_outlast_the_playing_court_and_a_restart(tmp_path, tabs):
    typist, dragger, what_if, drawer = tabs
    coach = Coach(drawer)
    library, port = small_league(tmp_path / "library").folder, unused_port()
    work, command = SavedWork(library), [*QBALL, "app", "--no-browser", "--port", str(port)]
    form, court, found = typist.locator("dialog"), dragger.get_by_test_id("court"), listed(dragger, "Found")

    with running(command, port, library) as app:
        for page in (typist, dragger):
            page.bring_to_front()
            page.goto(app.url)
            switch(page, "Find")
        expect(found).to_have_count(40)
        dragger.get_by_role("button", name="Show more (2 left)").click()
        found.nth(41).click()
        expect(court.get_by_test_id("story")).to_have_text(found.nth(41).locator(".text").inner_text())
        court.get_by_test_id("timeline").fill("2")
        expect(dragger).not_to_have_url(re.compile("play=1"))
        settled(court)

        typist.bring_to_front()
        listed(typist, "Found").nth(1).click()
        typist.get_by_role("button", name="Add to playlist").click()
        form.get_by_text(f"All {3 * PLAYS} plays in the list").click()
        form.get_by_role("textbox", name="Playlist").fill("Film")
        form.get_by_role("textbox", name="Note").click()
        typist.keyboard.type(NOTE[:10])
        expect(typist).not_to_have_url(typist.url)  # the list moves on to its next play
        typist.keyboard.type(NOTE[10:20])

        what_if.bring_to_front()
        what_if.goto(f"{app.url}/what-if?preset=closeout&view=suggestion")
        before = probabilities(what_if.get_by_test_id("court"))
        what_if.get_by_role("button", name="Save").first.click()
        what_if.get_by_role("textbox", name="Note").fill(NOTE)
        what_if.get_by_role("textbox", name="Add to a playlist").fill("Scenes")
        what_if.keyboard.press("Escape")

        drawer.bring_to_front()
        coach.open(f"{app.url}/draw")
        coach.drag((27, 37), (27, 43))
        expect(drawer).to_have_url(re.compile("drawing="))

    for page in tabs:
        expect(page.get_by_text("Q-Ball is not answering").first).to_be_visible()
    drag_with_no_server(dragger)
    drag_with_no_server(what_if)
    drawer.bring_to_front()
    coach.press("Shot")
    typist.bring_to_front()
    typist.keyboard.type(NOTE[20:])
    form.get_by_role("button", name="Add", exact=True).click()

    with running(command, port, library) as app:
        expect(form).to_be_hidden()
        (playlist,) = work.playlists()
        assert [item.note for item in work.items(playlist.playlist_id)] == [NOTE] * 3 * PLAYS
        deletions_ask_first_and_can_be_undone(typist, work)
        typist.close()

        expect(settled(court)).to_have_attribute("data-edited", "true")
        expect(dragger).to_have_url(re.compile("moved="))
        court.get_by_role("button", name="Previous").click()  # still through the list
        expect(found.nth(40)).to_have_attribute("aria-current", "true")
        settled(court)
        dragger.close()

        assert probabilities(what_if.get_by_test_id("court")) != pytest.approx(before, abs=1e-3)
        expect(what_if).to_have_url(re.compile("scene="))
        what_if.get_by_role("button", name="Save").first.click()
        what_if.get_by_role("button", name="Save to the library").click()
        expect(what_if.get_by_test_id("stToast")).to_contain_text("in “Scenes”")
        (saved,) = work.scenes()
        assert (saved.note, saved.is_edited) == (NOTE, True)
        what_if.close()

        a_drawing_is_saved_whole_and_plays_from_its_playlist(coach, work, app.url)
        assert "Traceback" not in app.log.read_text("utf-8")
