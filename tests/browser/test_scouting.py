"""What a scout reads and steps back through, with no game but the demo."""

import re

from playwright.sync_api import expect

from qball.analysis.replay import clip_of
from qball.analysis.replay.moments import moment_of
from qball.demo import DEMO_GAME_ID
from qball.library.store import Library


def test_marks_that_share_a_moment_both_keep_their_words(page, server):
    game, plays = Library(server.library).load(DEMO_GAME_ID)
    cuts = plays.events[plays.events["event"] == "cut"]
    for cut in cuts.itertuples():
        told = [mark for mark in clip_of(game, plays, cut.possession_id).marks if mark.told]
        if told[0].row == told[1].row:
            break
    assert told[0].row == told[1].row
    page.goto(f"{server.url}/{moment_of(game, plays, cut.possession_id, cut.frame).link()}")
    marks = page.get_by_test_id("court").locator("[data-mark][data-told]")
    expect(marks).to_have_text([re.compile(r"\w")] * len(told))


def test_back_returns_to_the_last_team_whose_link_was_typed_in_lower_case(page, server):
    page.goto(f"{server.url}/scout?team=bos")
    title = page.get_by_role("article").get_by_role("heading", level=1)
    expect(title).to_contain_text("Celtics")
    page.get_by_role("combobox", name="Team").click()
    page.get_by_role("option", name="Atlanta Hawks").click()
    expect(title).to_contain_text("Hawks")
    expect(page).to_have_url(re.compile("team=ATL"))
    page.go_back()
    expect(title).to_contain_text("Celtics")


def test_the_menu_returns_to_the_report_that_was_left(page, server):
    page.goto(f"{server.url}/scout?team=BOS&game={DEMO_GAME_ID}")
    title = page.get_by_role("article").get_by_role("heading", level=1)
    expect(title).to_contain_text(" at ")
    page.get_by_role("article").locator("td a").first.click()
    expect(page.get_by_test_id("court")).to_be_visible()
    page.get_by_role("link", name="Scout").click()
    expect(title).to_contain_text(" at ")
    page.get_by_role("radio", name="Team").click()
    expect(title).to_contain_text("Celtics")


def test_on_a_phone_the_menu_closes_when_a_page_is_chosen(new_page, server):
    page = new_page(viewport={"width": 390, "height": 844})
    page.goto(f"{server.url}/scout")
    expect(page.get_by_role("button", name="Save as HTML")).to_be_visible()
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_role("link", name="Games", exact=True).click()
    expect(page.get_by_role("tab", name="Public games")).to_be_visible()
    expect(page.get_by_test_id("stSidebarNavLink").first).not_to_be_in_viewport()
