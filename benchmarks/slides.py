"""Changing to the Factors, Players and Model pages and about them, beside a page with no figure on it."""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from tests.browser.driving import LAPTOP, chromium_path, running_app

ROUNDS = 6  # the first is not timed: it loads torch and Plotly


def seconds_until(page: Page, act: Callable[[], None], words: str) -> float:
    """From an action to the first painted frame that shows these words."""
    start = time.perf_counter()
    act()
    page.wait_for_function("words => document.body.textContent.includes(words)", arg=words, timeout=120_000)
    page.evaluate("new Promise(requestAnimationFrame)")
    seconds = time.perf_counter() - start
    page.wait_for_function("!document.querySelector('.deck[data-state=drawing]')")
    return seconds


def steps(page: Page) -> dict[str, tuple[Callable[[], None], str]]:
    def press(role: str, name: str) -> Callable[[], None]:
        return lambda: page.locator(role, has_text=name).first.dispatch_event("click")

    return {
        "To Factors, 10 maps": (press("header a", "Factors"), "Where players shoot"),
        "To the pass map, 2 maps": (press("button", "Pass map"), "Passes from and to"),
        "To time with the ball": (press("button", "Time"), "Time with the ball"),
        "To shooting": (press("button", "Shooting"), "Where players shoot"),
        "To Players": (press("header a", "Players"), "Most like him"),
        "To Model": (press("header a", "Model"), "What will he do next?"),
        "To Games, no figure": (press("header a", "Games"), "Public games"),
    }


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        running_app(Path(folder) / "library") as app,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=chromium_path()).new_page(viewport=LAPTOP)
        page.goto(f"{app.url}/games")
        page.wait_for_selector("header a", timeout=120_000)
        rounds = [
            {name: seconds_until(page, *step) for name, step in steps(page).items()} for _ in range(ROUNDS)
        ]
    medians = {name: statistics.median(each[name] for each in rounds[1:]) for name in rounds[0]}
    plain = list(medians.values())[-1]
    for name, seconds in medians.items():
        print(f"{name:26}{seconds:6.2f} s{seconds / plain:6.1f}x")


if __name__ == "__main__":
    main()
