"""React and Ghosts: how sensibly the defense answers a drag, and how fast both are in a real browser.

    python -m benchmarks.react [sense|browser]     # both by default

The browser, the server and the nine extra viewers share this machine's cores, so run it on a quiet one.
"""

import sys
import tempfile
import time
from pathlib import Path

import msgspec
import numpy as np
from playwright.sync_api import expect, sync_playwright

import qball
from benchmarks import court as live
from benchmarks.common import real_data
from benchmarks.explaining import real_frames
from qball.analysis.edits import moved, spots_in
from qball.analysis.react import reacted_scenes, reaction
from qball.analysis.replay import clip_of
from qball.court import RIM_SPOT
from qball.library.store import Library
from qball.matchups import defenders_of
from qball.models.bundle import load_model
from tests.browser.driving import chromium_path, running_app, settled

SCENES = 100
FEET = (3, 8, 15, 25)
STEP_FEET = 0.25  # of a slow drag, from one update to the next


def sense() -> None:
    """Drag an attacker of each real frame toward a random spot within 24 ft of the rim."""
    model, frames, random = load_model(), real_frames(), np.random.default_rng(0)
    lengths = np.arange(0, max(FEET) + STEP_FEET / 2, STEP_FEET)
    measured, jumps, seconds = [], [], []
    for row in range(SCENES):
        scene, slot = frames.scene(row), row % 5
        before = spots_in(scene)
        goal = RIM_SPOT + 24 * np.sqrt(random.random()) * np.exp(1j * random.uniform(-np.pi / 2, np.pi / 2))
        spots = np.tile(before, (len(lengths), 1))
        spots[:, slot] += lengths * np.exp(1j * np.angle(goal - before[slot]))
        after = reacted_scenes(model, scene, scene, spots).spots
        is_on_the_way = lengths <= abs(goal - before[slot])
        gaps = np.abs(after[:, 5:, None] - after[:, None, :5]).min(axis=1)
        unanswered = np.abs(before[5:] - spots[:, slot, None]).min(axis=1)
        his_man = np.abs(after - before)[:, defenders_of(before)[slot]]
        ball_left = gaps[:, scene.handler] - gaps[0, scene.handler] > 5
        columns = np.column_stack([his_man, gaps[:, slot], unanswered, ball_left])
        measured.append(np.where(is_on_the_way[:, None], columns, np.nan))
        jumps += np.abs(np.diff(after[is_on_the_way, 5:], axis=0)).max(axis=1).tolist()
        began = time.process_time()
        reaction(model, scene, moved(scene, slot, goal.real, goal.imag))
        seconds.append(time.process_time() - began)
    print(f"{SCENES} real frames. Drag, his man's move, nearest defender with and without React, ball left")
    for feet in FEET:
        man, gap, without, left = np.nanmean(measured, axis=0)[round(feet / STEP_FEET)]
        print(f"{feet:4} ft{man:7.1f} ft{gap:7.1f} ft{without:7.1f} ft{left:7.0%}")
    usual, large = np.percentile(jumps, [50, 99])
    print(f"{STEP_FEET} ft more of a drag moves the defense by {usual:.2f} ft; 99th percentile {large:.2f}")
    print(f"One answer takes {1000 * np.median(seconds):.1f} ms")


def browser() -> None:
    if chromium_path() is None:
        print("Skipped: no Chromium or Chrome on PATH.")
        return
    expect.set_options(timeout=live.PATIENCE_MS)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        library = Path(folder, "library")
        qball.import_games([min((real_data() / "games").glob("*.7z"))], library=library)
        clip = clip_of(*Library(library).load(Library(library).games()[0].game_id), 0)
        row = int(clip.scored_rows[len(clip.scenes) // 2])
        chromium = playwright.chromium.launch(executable_path=chromium_path())
        with running_app(library) as app, live.open_page(chromium, app.url) as page:
            court = live.paused(page, row)
            display = page.evaluate("displayFrameRate(2)")
            print(f"Without React: {live.summary(live.drag(court, player='offense:0'))[1]}")
            page.keyboard.press("Backspace")
            court.get_by_role("button", name="React", exact=True).click()
            page.wait_for_url(lambda url: "react=1" in url)
            result = live.drag(court, player="offense:0")
            frames = result["frames"] / live.SECONDS
            print(f"React: {live.summary(result)[1]}; {frames:.1f} frames a second of {display:.1f}")
            live.ten_viewers(app, settled(court), msgspec.to_builtins(clip.scene(row)), react=True)
            page.keyboard.press("Home")
            court.get_by_role("button", name="Ghosts").click()
            expect(court.get_by_text("Ghosts from")).to_be_visible()
            print("With ghosts:", end="")
            live.playing(page, court)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("sense", "browser"):
        {"sense": sense, "browser": browser}[part]()
