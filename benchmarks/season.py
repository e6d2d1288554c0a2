"""Scoring a game, and finding, opening and ranking plays in a real browser, in the shared games and a season.

    python -m benchmarks.season [LIBRARY]     # one that holds the shared games already, to skip the import

The season is 631 copies of the whole games under new ids, with their scores. It takes 3.5 GB of disk.
"""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

import qball
from benchmarks.common import real_data
from benchmarks.court import PATIENCE_MS, open_page
from qball.analysis.find import Filter, find
from qball.analysis.rankings.paper import Rankings
from qball.analysis.season import Season
from qball.analysis.season.cache import ScoreCache
from qball.analysis.season.frames import frames_table
from qball.analysis.season.game_scores import score_game
from qball.league import elapsed
from qball.library import stored
from qball.library.store import GameInfo, Library
from qball.models.bundle import load_model
from qball.models.card import read_card
from qball.paths import model_folder
from tests.browser.driving import chromium_path, running_app, settled

SEASON_GAMES = 631
WANTED_SPEED = 200  # times real time
ROUNDS = 6
# Click, and count the milliseconds until what `selector` finds, in any component, has other text than before.
CLICK_UNTIL_CHANGED = """async (element, selector) => {
  const roots = () => [document, ...[...document.querySelectorAll("div")].map((div) => div.shadowRoot)];
  const read = () => roots().map((root) => root?.querySelector(selector)?.textContent ?? "").join("");
  const [before, start] = [read(), performance.now()];
  element.click();
  do await new Promise(requestAnimationFrame);
  while ([before, ""].includes(read()) && performance.now() - start < 60000);
  return performance.now() - start;
}"""
# The same, until the page has run to its end: a copy of a game has the same text.
CLICK_UNTIL_RUN = """async (element) => {
  const start = performance.now();
  element.click();
  for (const state of ["running", "notRunning"])
    while (!document.querySelector(`[data-test-script-state=${state}]`) && performance.now() - start < 60000)
      await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def scoring(library: Library, info: GameInfo) -> None:
    model, played = load_model(), float(elapsed(np.max(info.periods), np.zeros(())))
    game, plays = library.load(info.game_id)
    print(f"Scoring {info.title}: {played / 60:.0f} minutes, a frame every {info.frame_seconds:g} s")
    for name, work in (("Every frame", frames_table), ("For the library", score_game)):
        spent = seconds(lambda: work(game, plays, model))  # noqa: B023
        speed = played / spent
        print(
            f"  {name}: {spent:.2f} s, {speed:,.0f} times real time, {speed / WANTED_SPEED:.1f} times the aim"
        )


def correlations() -> None:
    """Teams' mean Q-Ball against points a game, as the bundle carries it."""
    carried = Rankings.of_card(read_card())
    for each in carried.comparisons if carried else []:
        ours, theirs = (f"{r.r:.2f} ({r.low:.2f} to {r.high:.2f})" for r in (each.by_q_ball, each.by_points))
        print(f"Correlation with points a game, {each.name}: Q-Ball {ours}; points a possession {theirs}")


def copied_season(source: Library, folder: Path, fingerprint: str) -> Library:
    season, whole = Library(folder), [info for info in source.games() if len(info.periods) >= 4]
    theirs, ours = ScoreCache(source.folder, fingerprint), ScoreCache(folder, fingerprint)
    ours.folder.mkdir(parents=True)
    for number, info in enumerate(islice(cycle(whole), SEASON_GAMES), 1):
        copy = msgspec.structs.replace(info, game_id=f"00299{number:05d}", revision=f"{number:016x}")
        with stored.opened(source.path(info.game_id)) as (_, parts):
            content = {name: parts.read(name) for name in parts.namelist() if name != stored.INFO}
        stored.write(season.path(copy.game_id), copy, content)
        shutil.copy(theirs.path(info), ours.path(copy))
    return season


def searching(library: Library, fingerprint: str) -> None:
    season, wanted = Season(library, fingerprint), Filter(results=("missed",), shots=("three",))
    reading = seconds(lambda: season.snapshot().possessions)
    ours = seconds(lambda: find(season.snapshot().possessions, wanted, "highest"))

    def from_each_game() -> pd.DataFrame:
        return find(
            pd.concat([library.table(info.game_id, "possessions") for info in library.games()]), wanted
        )

    theirs = seconds(from_each_game)
    print(f"{len(library.games())} games, {len(season.snapshot().possessions):,} possessions")
    print(
        f"  A filter in Python: {ours * 1000:.0f} ms, once the scores are read ({reading:.1f} s); "
        f"from each game's table {theirs * 1000:.0f} ms; {theirs / ours:.0f} times faster"
    )


def switch(page: Page, name: str) -> Locator:
    return (
        page.get_by_test_id("stButtonGroup").locator("button").filter(has=page.get_by_text(name, exact=True))
    )


def one_round(page: Page, number: int) -> dict[str, float]:
    """A coach's clicks, and the milliseconds that each took to show."""

    def click(element: Locator, selector: str = "") -> float:
        waited: float = element.evaluate(CLICK_UNTIL_CHANGED if selector else CLICK_UNTIL_RUN, selector)
        page.wait_for_selector("[data-test-script-state=notRunning]")
        if page.locator("[data-testid=court][data-playing=true]").count():
            page.get_by_test_id("timeline").fill("3")  # a pause, so that the next play does not start unasked
        page.wait_for_timeout(1000)
        return waited

    plays = page.locator("[data-play]")
    found = "nav[aria-label=Found]"
    return {
        "Find": click(switch(page, "Find"), found),
        "A filter": click(switch(page, ("Missed", "Three", "Layup")[number % 3]), found),
        "Opening a possession": click(plays.nth(5 * number + 3), "[data-testid=title]"),
        "Plays like this": click(switch(page, "Similar"), "nav[aria-label='Plays like this']"),
        "Opening one of another game": click(plays.nth(10 + number)),
        "Review": click(switch(page, "Review"), "nav[aria-label=Decisions]"),
        "Rankings": click(page.get_by_role("link", name="Rankings"), "table"),
        "The other data's rankings": click(
            switch(page, ("My library", "The model's games")[number % 2]),
            "[data-testid=stCaptionContainer] strong",
        ),
        "Back to Replay": click(page.get_by_role("link", name="Replay"), "[data-testid=title]"),
    }


def browsing(browser: Browser, library: Library) -> None:
    with (
        running_app(library.folder, QBALL_MODEL=str(model_folder())) as app,
        open_page(browser, app.url) as page,
    ):
        settled(page.get_by_test_id("court"))
        page.wait_for_timeout(10_000)  # a coach watches a play first, while the scores are read
        rounds, memory = [], []
        for number in range(ROUNDS):
            rounds.append(one_round(page, number))
            memory.append(psutil.Process(app.pid).memory_info().rss / 2**20)
    for name in rounds[0]:
        waits = [found[name] for found in rounds]
        print(f"  {name}: median {np.median(waits):.0f} ms, the first time {waits[0]:.0f} ms")
    print(f"  The server's memory: {memory[0]:.0f} MB after one round, {memory[-1]:.0f} MB after {ROUNDS}")


def main(existing: str | None = None) -> None:
    expect.set_options(timeout=PATIENCE_MS)
    correlations()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        shared = Library(existing or Path(folder, "shared"))
        if not existing:
            data = real_data()
            qball.import_games(
                [data / "games", data / "quarters"], data / "play_by_play", library=shared.folder
            )
        model, by_length = load_model(), sorted(shared.games(), key=lambda info: info.tracked_seconds)
        for info in (by_length[len(by_length) // 2], by_length[-1]):
            scoring(shared, info)
        season = Season(shared, model.card.fingerprint)
        if waiting := len(season.waiting()):
            print(f"Scoring {waiting} games for the library: {seconds(lambda: season.fill(model)):.0f} s")
        browser = playwright.chromium.launch(executable_path=chromium_path())
        for library in (shared, copied_season(shared, Path(folder, "season"), season.fingerprint)):
            searching(library, season.fingerprint)
            browsing(browser, library)


if __name__ == "__main__":
    main(*sys.argv[1:2])
