"""The live court in a real browser: start-up, dragging, playing, opening, and the server's memory.

    python -m benchmarks.court [MINUTES]     # of dragging and page changes, for the memory row; 2 by default

The browser, the server and the nine extra viewers share this machine's cores, so run it on a quiet one.
"""

import asyncio
import compileall
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import psutil
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright
from websockets.asyncio.client import connect

import qball
from benchmarks.common import real_data
from qball.analysis.replay import clip_of
from qball.library.store import Library
from qball.paths import APP_ROOT
from tests.browser.driving import LAPTOP, App, chromium_path, running, running_app, settled, unused_port

SECONDS = 5  # of each drag and each replay
STARTS = 7
POINTER_HZ = 60
PATIENCE_MS = 120_000
BARE_PAGE = 'import streamlit as st\n\nst.write("Ready")\n'
NO_DELAY_APP = """import streamlit as st
from starlette.middleware import Middleware
from dashboard.no_delay import NoDelay

app = st.App({!r}, middleware=[Middleware(NoDelay)])
"""


def open_page(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport=LAPTOP)
    page.set_default_timeout(PATIENCE_MS)
    page.add_init_script(path=Path(__file__).with_name("court_probes.js"))
    page.goto(url, wait_until="commit")
    return page


def streamlit_run(script: Path, port: int) -> list[str]:
    """With the project's own tuned settings, which it finds in the checkout."""
    return [sys.executable, "-m", "streamlit", "run", str(script), f"--server.port={port}"]


def start_up(browser: Browser, library: Path) -> None:
    bare = library.parent / "bare.py"
    bare.write_text(BARE_PAGE, "utf-8")
    for package in ("qball", "dashboard"):  # as pip did for Streamlit, and as a first run does for a clone
        compileall.compile_dir(APP_ROOT / package, quiet=1)
    moving, numbers, theirs = [], [], []
    for _ in range(STARTS):
        start, port = time.perf_counter(), unused_port()
        with running(streamlit_run(bare, port), port, library) as app, open_page(browser, app.url) as page:
            page.wait_for_function("document.body?.innerText.includes('Ready')")
            theirs.append(time.perf_counter() - start)
        start = time.perf_counter()
        with running_app(library) as app, open_page(browser, app.url) as page:
            page.wait_for_function("replayCourt()?.dataset.playing === 'true'")
            moving.append(time.perf_counter() - start)
            page.wait_for_function("replayCourt().dataset.numbers === 'current'")
            numbers.append(time.perf_counter() - start)
    ours, bare_seconds = np.median(numbers), np.median(theirs)
    print(
        f"  Start to the first numbers: {ours:.2f} s; a bare Streamlit page {bare_seconds:.2f} s; "
        f"{ours / bare_seconds:.2f} times as long. The play moves at {np.median(moving):.2f} s"
    )


def paused(page: Page, row: int) -> Locator:
    court = settled(page.get_by_test_id("court"))
    court.get_by_test_id("timeline").fill(str(row))
    page.wait_for_url(lambda url: "clock=" in url and "play=1" not in url)
    page.wait_for_timeout(1000)  # for the rerun that follows a pause
    return court


def drag(court: Locator, seconds: float = SECONDS, player: str = "defense:0") -> dict[str, Any]:
    return court.evaluate("(court, how) => dragLiveCourt(court, ...how)", [seconds, player])


def summary(result: dict[str, Any]) -> tuple[float, str]:
    median, slow = np.percentile(result["latencies"], [50, 95])
    return slow, f"p50 {median:.0f} ms, p95 {slow:.0f} ms, {result['updates'] / SECONDS:.1f} updates a second"


def plotly_drag(browser: Browser, library: Path, game_id: str, no_delay: bool = False) -> dict[str, Any]:
    """With `no_delay` it borrows our socket option, for which Streamlit has no setting."""
    port, script = unused_port(), Path(__file__).with_name("plotly_court.py")
    if no_delay:
        served, script = script, library.parent / "no_delay_app.py"
        script.write_text(NO_DELAY_APP.format(str(served)), "utf-8")
    with (
        running(streamlit_run(script, port), port, library) as app,
        open_page(browser, f"{app.url}/?game={game_id}") as page,
    ):
        page.wait_for_function("window.sendPointer && document.querySelector('.gtitle')")
        page.evaluate("dragPlotly(2)")
        page.wait_for_timeout(1000)
        return page.evaluate("seconds => dragPlotly(seconds)", SECONDS)


async def other_viewer(app: App, scene: dict[str, Any], react: bool) -> float:
    """Drag through the socket as a browser would, and return the answers a second."""
    answers, original = 0, {"original": deepcopy(scene)} if react else {}
    async with connect(f"{app.url.replace('http', 'ws')}/court/live", proxy=None) as socket:

        async def count() -> None:
            nonlocal answers
            async for _ in socket:
                answers += 1

        counting, start = asyncio.create_task(count()), time.perf_counter()
        for sequence in range(SECONDS * POINTER_HZ):
            scene["offense" if react else "defense"][0]["x"] = 20 + sequence % 100 / 10
            await socket.send(
                msgspec.json.encode({"sequence": sequence, "scene": scene} | original), text=True
            )
            await asyncio.sleep(start + (sequence + 1) / POINTER_HZ - time.perf_counter())
        counting.cancel()
        return answers / (time.perf_counter() - start)


def ten_viewers(app: App, court: Locator, scene: dict[str, Any], react: bool = False) -> None:
    async def nine() -> list[float]:
        return await asyncio.gather(*(other_viewer(app, deepcopy(scene), react) for _ in range(9)))

    with ThreadPoolExecutor(1) as thread:
        others = thread.submit(asyncio.run, nine())
        _, shown = summary(drag(court, player="offense:0" if react else "defense:0"))
        print(
            f"  Ten viewers dragging: the browser's {shown}; "
            f"the slowest of nine sockets {min(others.result()):.1f}"
        )


def playing(page: Page, court: Locator) -> None:
    rate = "(court, [seconds, scrub]) => courtFrameRate(court, seconds, scrub)"
    display = page.evaluate("displayFrameRate(2)")
    scrubbing = court.evaluate(rate, [SECONDS, True])
    page.keyboard.press("Home")
    page.keyboard.press("Space")
    played = court.evaluate(rate, [SECONDS, False])
    print(
        f"  Playing {played:.1f} and scrubbing {scrubbing:.1f} frames a second; the display {display:.1f}; "
        f"{min(played, scrubbing) / display:.2f} of it"
    )


def change_page(page: Page) -> float:
    """To Games and back. Returns the seconds that the way back took."""
    page.get_by_role("link", name="Games", exact=True).first.click()
    expect(page.get_by_test_id("court")).to_have_count(0)
    page.wait_for_selector("[data-test-script-state=notRunning]")
    home = page.get_by_role("link", name="Replay", exact=True).first.element_handle()
    return page.evaluate("link => timeToReturn(link)", home) / 1000


def opening(page: Page, court: Locator) -> None:
    waits = []
    for index in range(1, 11):
        item = page.locator(f'[data-possession="{index}"]').element_handle()
        waits.append(court.evaluate("(court, item) => timeToOpen(court, item)", item) / 1000)
        page.wait_for_timeout(300)
    back = np.median([change_page(page) for _ in range(3)])
    print(
        f"  Opening a possession: {np.median(waits):.2f} s, {max(waits):.2f} s at worst. "
        f"Back to Replay: {back:.2f} s"
    )


def memory(app: App, page: Page, minutes: float, rows: list[int]) -> None:
    sizes: list[float] = []
    server, end = psutil.Process(app.pid), time.monotonic() + 60 * minutes
    while time.monotonic() < end or len(sizes) < 4:
        possession = len(sizes) % len(rows)
        page.locator(f'[data-possession="{possession}"]').click()
        page.wait_for_timeout(700)
        drag(paused(page, rows[possession]), 3)
        change_page(page)
        sizes.append(server.memory_info().rss / 2**20)
    quarters = [float(np.mean(part)) for part in np.array_split(sizes, 4)]
    print(
        f"  Server memory over {minutes:g} minutes of dragging and page changes, by quarter: "
        f"{[round(size) for size in quarters]} MB; the last is {quarters[-1] / quarters[1]:.2f} of the second"
    )


def measure(browser: Browser, library: Path, game_id: str, minutes: float) -> None:
    clips = [clip_of(*Library(library).load(game_id), index) for index in range(12)]
    rows = [int(clip.scored_rows[len(clip.scenes) // 2]) for clip in clips if len(clip.scenes)]
    start_up(browser, library)
    alternatives = {
        "A tuned rerun with Plotly": summary(plotly_drag(browser, library, game_id)),
        "The same, given our socket option": summary(plotly_drag(browser, library, game_id, no_delay=True)),
    }
    with running_app(library) as app, open_page(browser, app.url) as page:
        court = paused(page, rows[0])
        slow, ours = summary(drag(court))
        print(f"  Drag: {ours}")
        for name, (their_slow, theirs) in alternatives.items():
            print(f"    {name}: {theirs}; our p95 is {their_slow / slow:.1f} times lower")
        page.wait_for_timeout(1000)
        ten_viewers(app, court, msgspec.to_builtins(clips[0].scene(rows[0])))
        page.wait_for_timeout(1000)
        playing(page, court)
        opening(page, court)
        if minutes:
            memory(app, page, minutes, rows)


def main(minutes: float = 2) -> None:
    if chromium_path() is None:
        print("Skipped: no Chromium or Chrome on PATH.")
        return
    expect.set_options(timeout=PATIENCE_MS)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser, library = (
            playwright.chromium.launch(executable_path=chromium_path()),
            Path(folder, "library"),
        )
        print("The scripted demo")
        measure(browser, library, "demo", 0)
        data = real_data()
        qball.import_games([data / "games"], play_by_play=data / "play_by_play", library=library)
        games = Library(library).games()
        print(f"{games[0].title}, in a library of {len(games)} whole games")
        measure(browser, library, games[0].game_id, minutes)


if __name__ == "__main__":
    main(*map(float, sys.argv[1:2]))
