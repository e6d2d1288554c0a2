"""A coach's, an analyst's and a presenter's task, each from start to finish."""

import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import qball
from qball.library.bookmarks import Bookmark
from qball.library.saved import SavedWork
from qball.library.store import Library
from qball.library.tables import csv_bytes
from tests.browser.driving import drag, probabilities, running_app, settled
from tests.files import sample_game
from tests.season.league import COARSE, FINE, PLAYS, SUBSTITUTE, small_league, store

NOTE = "Chase him <b>over</b> the screen, [x](y)"


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with running_app(small_league(tmp_path_factory.mktemp("tasks") / "library").folder) as running:
        yield running


def switch(page, name):
    button = (
        page.get_by_test_id("stButtonGroup").locator("button").filter(has=page.get_by_text(name, exact=True))
    )
    button.click()


def choose(page, label, text):
    box = page.get_by_role("combobox", name=label)
    box.click()
    box.fill(text)
    page.get_by_role("option", name=text).first.click()


def listed(page, name):
    return page.get_by_role("navigation", name=name).locator("[data-play]")


def downloaded(page, name, within=None):
    with page.expect_download() as download:
        (within or page).get_by_role("button", name=name).click()
    return download.value.path().read_bytes()


def add_to_playlist(page, new="", note="", everything=False):
    page.get_by_role("button", name="Add to playlist").click()
    dialog = page.get_by_role("dialog")
    if everything:
        dialog.get_by_text("plays in the list").click()
    if new:
        dialog.get_by_placeholder("Tuesday’s film").fill(new)
    dialog.get_by_label("Note").fill(note)
    dialog.get_by_role("button", name="Add", exact=True).click()
    expect(dialog).to_have_count(0)


def test_a_coach_finds_plays_reviews_the_game_and_makes_a_playlist(app, page):
    page.goto(app.url)
    court, title = page.get_by_test_id("court"), page.get_by_test_id("title")
    switch(page, "Find")
    found = listed(page, "Found")
    choose(page, "Player", "Stephen Curry")
    choose(page, "Action", "Ball screen")
    expect(found.first).to_contain_text(re.compile(r"Green screens for Curry.*Bogut 2' Dunk"))
    expect(page).to_have_url(re.compile("actions=ball_screen"))
    page.get_by_role("button", name="Clear", exact=True).click()
    expect(page.get_by_text("42 plays")).to_be_visible()
    choose(page, "Player", "Harrison Barnes")
    switch(page, "Missed")
    switch(page, "Three")
    expect(found).to_have_text([re.compile(r"\d\.\d\d.*MISS Barnes.*3PT")] * 3)  # valued in the background
    expect(found.first.locator("svg circle")).to_be_visible()
    found.first.click()
    expect(title).to_contain_text("MISS Barnes")
    add_to_playlist(page, "Closeouts", NOTE, everything=True)

    switch(page, "Review")
    switch(page, "Best")
    best = listed(page, "Decisions").first
    gain, when = best.locator("b").inner_text(), best.locator("small").first.inner_text()
    best.click()
    expect(settled(court)).to_have_attribute("data-playing", "false")
    expect(court.locator(".scoreboard")).to_contain_text(when.split()[-1])
    expect(court.locator(".decision[aria-current][data-verdict=best] b")).to_have_text(gain)

    page.get_by_role("button", name="By player").click()
    page.get_by_role("dialog").get_by_text("Stephen Curry").click()
    expect(page.get_by_role("combobox", name="Whose decisions")).to_have_value("Stephen Curry")

    page.get_by_role("button", name="Shot quality and luck").click()
    expect(page.get_by_role("dialog")).to_contain_text("Offense: 15 scored")
    page.get_by_role("table", name="Scored by player").get_by_text("Klay Thompson").click()
    expect(found).to_have_text([re.compile("Thompson")] * 3)
    expect(title).to_contain_text("Thompson")

    # The game comes again at another frame rate, and the playlist still plays the same shots.
    store(Library(app.library), sample_game(PLAYS, 0.2, FINE))
    switch(page, "Saved")
    expect(listed(page, "Playlist")).to_have_text([re.compile(re.escape(NOTE))] * 3)
    page.get_by_role("button", name="Play all").click()
    expect(title).to_contain_text("MISS Barnes")
    expect(listed(page, "Playlist").nth(1)).to_have_attribute("aria-current", "true")
    table = pd.read_csv(io.BytesIO(downloaded(page, "CSV")))
    assert table[["period", "clock", "note"]].to_numpy().tolist() == [[1, "10:40", NOTE]] * 3


def test_the_address_follows_the_court_and_the_panel_and_back_undoes_a_pick(app, page):
    page.goto(app.url)
    court, found = page.get_by_test_id("court"), listed(page, "Found")
    switch(page, "Find")
    choose(page, "Player", "Harrison Barnes")
    switch(page, "Three")
    for name in ("Q-Ball score", "Full court", "Trails"):
        court.get_by_role("button", name=name, exact=True).click()
    court.get_by_test_id("timeline").fill("2")  # pauses, whether or not the play has run to its end
    expect(page).to_have_url(
        re.compile(r"clock=[\d.]+&shown=q_ball&full=1&trails=1&panel=Find&player=\d+&shots=three$")
    )
    link, count = page.url, found.count()
    found.last.click()
    expect(found.last).to_have_attribute("aria-current", "true")
    switch(page, "Missed")
    expect(page).to_have_url(re.compile("results=missed"))
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(court).to_have_attribute("data-playing", "false")
        expect(court.locator("footer [aria-pressed=true]")).to_have_text(
            ["Q-Ball score", "Full court", "Trails"]
        )
        expect(found).to_have_text([re.compile("Barnes")] * count)
        expect(page).to_have_url(link)


def test_a_game_that_is_clicked_in_the_library_is_in_the_address_and_replays(app, page):
    second = Library(app.library).games()[1].game_id
    page.goto(f"{app.url}/games")
    page.get_by_test_id("stDataFrame").first.locator(".dvn-scroller").click(position={"x": 40, "y": 88})
    expect(page).to_have_url(f"{app.url}/games?game={second}")
    page.get_by_role("button", name="Replay").click()
    expect(page).to_have_url(re.compile(f"/\\?game={second}&period=1"))


def test_play_all_skips_an_entry_that_is_removed_and_follows_one_that_is_moved(app, page):
    work, possessions = SavedWork(app.library), Library(app.library).table(COARSE, "possessions")
    playlist = work.add("Changing", [Bookmark.of(COARSE, possessions, index) for index in range(4)])
    page.goto(f"{app.url}/?game={COARSE}&speed=0.25&panel=Saved&playlist={playlist.playlist_id}")
    entries, court = listed(page, "Playlist"), page.get_by_test_id("court")
    page.get_by_role("button", name="Play all").click()
    page.get_by_role("button", name="Move up").nth(3).click()
    expect(entries.nth(2)).to_contain_text(possessions["description"][3])
    work.remove(work.items(playlist.playlist_id)[1].item_id)  # as from another tab
    court.get_by_role("button", name="Next possession").click()
    expect(court.get_by_test_id("title")).to_have_text(possessions["description"][3])
    expect(entries.nth(1)).to_have_attribute("aria-current", "true")


def assert_download_is_export(page, app, table):
    """But for the ranks, which follow the page's minimum."""
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    files = downloaded(page, "Download CSV"), csv_bytes(qball.export(table, library=app.library))
    tables = [pd.read_csv(io.BytesIO(file), usecols=lambda name: not name.endswith("rank")) for file in files]
    pd.testing.assert_frame_equal(*(rows.sort_values("player_id", ignore_index=True) for rows in tables))


def test_an_analyst_goes_from_a_ranking_to_its_plays_and_to_plays_like_an_edit(app, page, new_page):
    page.goto(f"{app.url}/rankings?data=My+library&ranking=Players&minimum=5")
    expect(page.get_by_text("3 games from your library")).to_be_visible()
    assert_download_is_export(page, app, "ratings")
    page.get_by_role("columnheader", name="Passing").press("Enter")
    expect(page.get_by_role("columnheader", name="Passing")).to_be_focused()
    expect(page).to_have_url(re.compile("minimum=5&sort=Passing_down$"))
    table = page.url
    page.get_by_role("row").filter(has_text=SUBSTITUTE.name).locator("[data-link=passing]").click()
    expect(page.get_by_text(f"{SUBSTITUTE.name}: passing")).to_be_visible()
    expect(listed(page, "Rated plays").first).to_have_attribute("aria-current", "true")
    expect(page).to_have_url(re.compile("game=.*rating=passing"))

    page.go_back()
    expect(page.get_by_role("columnheader", name="Passing")).to_have_attribute("aria-sort", "descending")
    expect(page).to_have_url(table)
    expect(page.get_by_role("radio", name="My library")).to_be_checked()
    switch(page, "Q-Ball score")
    expect(page.get_by_role("columnheader", name="Impact")).to_be_visible()
    assert_download_is_export(page, app, "players")
    page.get_by_role("table", name="Players").get_by_text(SUBSTITUTE.name).click()
    expect(listed(page, "Found")).to_have_count(PLAYS // 2)
    court = settled(page.get_by_test_id("court"))
    court.get_by_role("button", name="Pause").click()
    expect(page).not_to_have_url(re.compile("play=1"))
    switch(page, "Similar")
    like = listed(page, "Plays like this")
    expect(like.first).to_contain_text("Bogut 2' Dunk")  # the same play, in another game
    nearest = like.first.locator("b").inner_text()
    drag(page, court.locator('[data-player="defense:0"]'), 120, 60)
    expect(page.get_by_text(", edited")).to_be_visible()
    expect(like.first.locator("b")).not_to_have_text(nearest)

    expect(page).to_have_url(re.compile("moved="))
    colleague = new_page()
    colleague.goto(page.url)
    theirs = colleague.get_by_test_id("court")
    expect(theirs.get_by_text("Turn on React, and the defense answers", exact=True)).to_be_visible()
    assert probabilities(theirs) == pytest.approx(probabilities(court), abs=1e-4)

    like.nth(2).click()
    expect(like.nth(2)).to_have_attribute("aria-current", "true")
    page.get_by_role("button", name="Back to it").click()
    expect(page).to_have_url(colleague.url)
    page.get_by_role("link", name="Rankings").click()
    expect(page.get_by_role("table", name="Players")).to_contain_text(SUBSTITUTE.name)


def test_a_coach_scouts_a_team_watches_a_figures_clips_and_saves_the_report(app, page, new_page, tmp_path):
    page.goto(f"{app.url}/scout?team=GSW")
    report = page.get_by_role("article")
    expect(report.get_by_role("heading", name=SUBSTITUTE.name)).to_be_visible()
    expect(report).not_to_contain_text("not scored yet")
    figure = report.get_by_role("table", name="Against each coverage").get_by_role("link").first
    clips = int(re.search(r"(\d+) of", figure.inner_text())[1])
    figure.click()
    expect(listed(page, "Found")).to_have_count(clips)
    page.go_back()
    expect(figure).to_be_focused()
    expect(figure).to_be_in_viewport()

    (saved := tmp_path / "report.html").write_bytes(downloaded(page, "Save as HTML"))
    reader, requests = new_page(offline=True), []
    reader.on("request", lambda request: requests.append(request.url))
    reader.goto(saved.as_uri())
    expect(reader.get_by_role("heading", name=SUBSTITUTE.name)).to_be_visible()
    assert requests == [saved.as_uri()]
    assert reader.locator("td a").first.get_attribute("href").startswith(f"{app.url}/?panel=Find")

    page.goto(f"{app.url}/scout?game={FINE}")
    row = report.get_by_role("table", name="Warriors players").get_by_role("row", name="Klay Thompson")
    expect(report.get_by_role("table", name="Warriors shot quality")).to_be_visible()  # once it is scored
    row.get_by_role("link").first.click()
    expect(listed(page, "Found")).to_have_text([re.compile("Thompson")] * 3)


def test_a_presenter_with_no_games_makes_slides_and_runs_a_playlist(serve, page):
    app = serve()
    page.goto(f"{app.url}/rankings?ranking=Teams&measure=Q-Ball+(Yanai+et+al.)")
    expect(page.get_by_text("first quarters only").first).to_be_visible()
    expect(page.get_by_role("table", name="Teams").locator("[data-row]")).to_have_count(30)
    expect(page.locator(".deck")).to_have_attribute("data-state", "drawn")
    assert b"Does the Q-Ball score go with scoring?" in downloaded(page, "SVG")

    page.get_by_role("link", name="Replay").click()
    court, title = settled(page.get_by_test_id("court")), page.get_by_test_id("title")
    page.locator('[data-possession="2"]').click()
    expect(title).to_have_text("Pin-down")
    page.get_by_role("button", name="Storyboard").click()
    expect(page.locator(".deck")).to_have_attribute("data-state", "drawn")
    slide = downloaded(page, "SVG", page.get_by_role("dialog"))
    assert b"Scripted demo" in slide
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    add_to_playlist(page, "Talk", "Watch Thompson")

    work = SavedWork(app.library)
    court.get_by_role("button", name="What if").click()
    page.get_by_role("button", name="Save").first.click()
    page.get_by_role("combobox", name="Add to a playlist").click()
    page.get_by_role("option", name="Talk").click()
    page.get_by_role("button", name="Save to the library").click()
    expect(page.get_by_text("in “Talk”")).to_be_visible()
    page.get_by_role("link", name="Replay").click()
    switch(page, "Saved")
    expect(listed(page, "Playlist")).to_have_count(2)
    page.get_by_role("button", name="Move up").nth(1).click()
    expect(listed(page, "Playlist").first).to_contain_text("Saved scene")
    page.get_by_role("button", name="Play all").click()
    expect(court).to_contain_text(work.scenes()[0].title)
    expect(page).to_have_url(re.compile("item="))
    page.reload()
    expect(court).to_contain_text(work.scenes()[0].title)
    page.get_by_role("button", name="Next", exact=True).click()
    expect(title).to_have_text("Pin-down")
    expect(court).to_have_attribute("data-playing", "true")
    assert "Traceback" not in app.log.read_text("utf-8")
