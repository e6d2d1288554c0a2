"""Replay with games in the library: picking a play, links to it, and coming back to it."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import qball
from qball.analysis.replay import clip_of
from qball.league import clock_text
from qball.library.store import Library
from tests import files
from tests.browser.driving import drag, probabilities, running_app, settled

ODD_NAME = "Al <img/src=x>**b**"
NEWCOMER = 9_000_001


def store(folder, frame_seconds):
    """Three plays as a real game, with Curry's part played by a newcomer whose name is markup."""
    game = files.sample_game(3, frame_seconds)
    curry = next(player for player in game.players.values() if player.name == "Stephen Curry")
    ids = game.tracking.player_ids.copy()
    ids[ids == curry.player_id] = NEWCOMER
    game = replace(
        game,
        players={**game.players, NEWCOMER: replace(curry, player_id=NEWCOMER, name=ODD_NAME)},
        tracking=replace(game.tracking, player_ids=ids),
        play_by_play=game.play_by_play.replace(curry.player_id, NEWCOMER),
    )
    Library(folder).update(game.game_id, lambda _: game)


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("links") / "library"
    store(folder, 0.04)
    with running_app(folder) as running:
        yield running


def opened(page, url):
    page.goto(url)
    return settled(page.get_by_test_id("court"))


def test_a_real_game_comes_first_and_its_names_stay_text(page, app):
    court = opened(page, app.url)
    expect(page).to_have_url(re.compile(f"game={files.GAME_ID}"))
    expect(court.get_by_text("Scripted demo")).to_be_hidden()
    expect(court.locator("[data-unseen]")).to_have_count(1)
    expect(court.locator("[data-unseen]")).to_have_attribute("aria-label", f"{ODD_NAME} (new to the model)")
    expect(court.locator("p", has_text="New to the model")).to_be_visible()
    expect(court.locator(".decisions .decision").first).to_contain_text("<img/src=x>**b**")
    expect(court.locator("img")).to_have_count(0)


def test_possessions_are_picked_by_key_and_from_the_list(page, app):
    court = opened(page, app.url)
    titles = Library(app.library).table(files.GAME_ID, "possessions")["description"]
    expect(court.get_by_role("button", name="Previous possession")).to_be_disabled()
    page.keyboard.press("n")
    expect(court.get_by_test_id("title")).to_have_text(titles[1])
    page.locator('[data-possession="2"]').click()
    expect(court.get_by_test_id("title")).to_have_text(titles[2])
    expect(court.get_by_role("button", name="Next possession")).to_be_disabled()
    page.keyboard.press("p")
    expect(page.locator('[data-possession="1"]')).to_have_attribute("aria-current", "true")


def test_a_link_and_a_change_of_page_keep_the_frame_and_its_edits(page, new_page, app):
    court = opened(page, app.url)
    page.keyboard.press("n")
    expect(page.locator('[data-possession="1"]')).to_have_attribute("aria-current", "true")
    court.get_by_test_id("timeline").fill("40")
    expect(court).to_have_attribute("data-frame", "40")
    drag(page, court.locator('[data-player="defense:1"]'), 40, 60)
    receiver = court.locator('[data-player^="offense"]:not([data-handler])').first
    receiver.dblclick()
    expect(page).to_have_url(re.compile(r"moved=\d+_.*&ball=\d+"))
    link, shown = page.url, probabilities(court)

    page.get_by_role("link", name="Games").click()
    expect(court).to_have_count(0)
    page.get_by_role("link", name="Replay", exact=True).first.click()
    for restored in (court, opened(new_page(), link)):
        expect(restored).to_have_attribute("data-frame", "40")
        expect(restored).to_have_attribute("data-edited", "true")
        assert probabilities(restored) == pytest.approx(shown, abs=1e-5)
    expect(page).to_have_url(link)


def test_what_if_takes_the_frame_with_its_edits(page, app):
    court = opened(page, app.url)
    court.get_by_test_id("timeline").fill("70")
    expect(court).to_have_attribute("data-frame", "70")
    drag(page, court.locator('[data-player="defense:1"]'), 40, 60)
    expect(court).to_have_attribute("data-edited", "true")
    court.get_by_role("button", name="Factor model").click()
    expect(page).to_have_url(re.compile("moved=.*model=factors"))
    link, shown = page.url, probabilities(court)
    court.get_by_role("button", name="What if").click()
    expect(page).to_have_url(re.compile("/what-if.*model=factors"))
    assert probabilities(page.locator('.still[data-edited="true"]').first) == pytest.approx(shown, abs=1e-5)
    page.go_back()
    expect(page.locator('.replay[data-edited="true"]')).to_have_attribute("data-frame", "70")
    expect(page).to_have_url(link)


def test_a_link_edits_the_release_when_the_ball_is_in_the_air_and_names_what_it_cannot_edit(page, app):
    clip = clip_of(*Library(app.library).load(files.GAME_ID), 0)
    release = int(clip.releases[0])
    assert clip.scene(release + 3) is None
    moment = f"game={files.GAME_ID}&period=1&clock={clip.game_clock[release + 3]:.2f}"
    court = opened(page, f"{app.url}/?{moment}&moved={clip.player_ids[release, 5]}_3.5_22.1~2544_9_9")
    expect(court).to_have_attribute("data-frame", str(release))
    expect(court).to_have_attribute("data-edited", "true")
    expect(court.locator(".scoreboard")).to_contain_text(clock_text(clip.game_clock[release]))
    expect(page.get_by_test_id("stAlert")).to_contain_text("moves LeBron James, who is not on the floor")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("game=0021599999&period=1&clock=600", "Game 0021599999 is not in this library."),
        ("game=**x** $y$ :smile: www.a.test [b](c)", "Game “**x** $y$ :smile: www.a.test [b](c)” is not in"),
        ("game=demo&period=1&clock=soon", "This link is incomplete or damaged"),
        (f"game={files.GAME_ID}&period=3&clock=100", "has no tracked play"),
    ],
)
def test_a_link_that_cannot_be_followed_says_so_beside_a_working_court(page, app, query, message):
    opened(page, f"{app.url}/?{query}")
    alert = page.get_by_test_id("stAlert").first
    assert message in alert.inner_text().replace("\u2060", "")
    expect(alert.locator("a")).to_have_count(0)


def test_a_link_outlives_a_new_import_at_another_frame_rate(page, app):
    court = opened(page, app.url)
    page.locator('[data-possession="2"]').click()
    expect(court.get_by_role("button", name="Next possession")).to_be_disabled()
    court.get_by_test_id("timeline").fill("52")
    expect(page).not_to_have_url(re.compile("play=1"))
    link, title = page.url, court.get_by_test_id("title").text_content()
    store(app.library, 0.52)
    try:
        court = opened(page, link)
        expect(court.get_by_test_id("title")).to_have_text(title)
        row = int(court.get_attribute("data-frame"))
        assert abs(row - 52 / 13) <= 1
        clip = clip_of(*Library(app.library).load(files.GAME_ID), 2)
        expected = {
            option["option"]: option["probability"] for option in qball.score(clip.scene(row))["options"]
        }
        assert probabilities(court) == pytest.approx(expected, abs=1e-4)
    finally:
        store(app.library, 0.04)
