"""Scout's teams against Synergy's, and the time that its reports take to open on a season.

python -m benchmarks.scout [LIBRARY]     # one that holds the whole games already, to skip the import

The season is that of `benchmarks.season`. Houston plays in four fifths of its 631 games: six seasons' worth.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import expect, sync_playwright
from scipy.stats import spearmanr

import qball
from benchmarks.common import real_data
from benchmarks.court import PATIENCE_MS, open_page
from benchmarks.season import CLICK_UNTIL_CHANGED, ROUNDS, copied_season, seconds, switch
from qball.analysis.scouting.team.carried import shipped_totals
from qball.analysis.scouting.team.splits import Split
from qball.api.reports import Kind
from qball.api.workspace import Workspace
from qball.library.store import Library
from tests.browser.driving import QBALL, chromium_path, running_app, settled

SYNERGY = {
    "ball_screen": ("pnr_handler", "roll_man"),
    "hand_off": ("hand_off",),
    "off_ball_screen": ("off_screen",),
    "post_up": ("post_up",),
    "isolation": ("isolation",),
    "cut": ("cut",),
    "transition": ("transition",),
}


def against_synergy() -> None:
    """The bundle has about twenty first quarters of each team, and Synergy their whole season."""
    teams = list(shipped_totals().teams.values())
    official = pd.read_csv(real_data() / "truth" / "official_teams.csv", index_col="team")
    official = official.loc[[totals.team.abbreviation for totals in teams]]
    print("The shipped totals against Synergy's season, over 30 teams (Spearman)")
    for action, kinds in SYNERGY.items():
        ours = [totals.of(Split(action)).plays / totals.of(Split()).plays for totals in teams]
        theirs = (
            sum(official[f"offence_{kind}_possessions"] for kind in kinds) / official["offence_possessions"]
        )
        print(f"  Share of plays, {action}: {spearmanr(ours, theirs).statistic:.2f}")
    for end, defending in (("offence", False), ("defence", True)):
        tallies = [totals.of(Split(defending=defending)) for totals in teams]
        theirs = official[f"{end}_points"] / official[f"{end}_possessions"]
        real, earned = (
            spearmanr([getattr(tally, name) / tally.known for tally in tallies], theirs).statistic
            for name in ("points", "earned")
        )
        print(f"  Points a play, {end}: real {real:.2f}, earned {earned:.2f}")


def processor_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def in_python(season: Library) -> None:
    reading = processor_seconds(Workspace(season).season.snapshot)
    print(f"A season, in processor time: reading its scores, once, {reading:.2f} s")
    subjects: list[tuple[Kind, str]] = [("team", "HOU"), ("team", "LAC"), ("game", season.games()[0].game_id)]
    for kind, which in subjects:
        made = partial(qball.report, kind, which, library=season.folder)
        first, *later = (processor_seconds(made) for _ in range(ROUNDS))
        print(f"  {kind} {which}: median {np.median(later):.2f} s, the first time {first:.2f} s")
    command = [*QBALL, "report", "team", "LAC", "--out", str(season.folder / "report.html")]
    run = partial(subprocess.run, command, env=os.environ | {"QBALL_LIBRARY": str(season.folder)}, check=True)
    print(f"  The whole `qball report team` process, by the clock: {seconds(run):.1f} s")


def in_the_browser(season: Library) -> None:
    waits: dict[str, list[float]] = {}
    with (
        sync_playwright() as playwright,
        running_app(season.folder) as app,
        open_page(playwright.chromium.launch(executable_path=chromium_path()), app.url) as page,
    ):
        settled(page.get_by_test_id("court"))
        page.wait_for_timeout(10_000)  # a coach watches a play first, while the scores are read
        clicks = {
            "Scout, on Houston": (page.get_by_role("link", name="Scout"), "article h1"),
            "A game's report": (switch(page, "Game"), "article h1"),
            "Back to the team": (switch(page, "Team"), "article h1"),
            "A figure's clips": (page.locator("article td a").first, "nav[aria-label=Found]"),
        }
        for _ in range(ROUNDS):
            for name, (element, changing) in clicks.items():
                waits.setdefault(name, []).append(element.evaluate(CLICK_UNTIL_CHANGED, changing))
                page.wait_for_selector("[data-test-script-state=notRunning]")
    for name, each in waits.items():
        print(f"  {name}: median {np.median(each):.0f} ms, the first time {each[0]:.0f} ms")


def main(existing: str | None = None) -> None:
    expect.set_options(timeout=PATIENCE_MS)
    against_synergy()
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace.at(existing or Path(folder, "shared"), None)
        if not existing:
            data = real_data()
            qball.import_games(data / "games", data / "play_by_play", library=workspace.library.folder)
        season = copied_season(
            workspace.library, Path(folder, "season"), workspace.scored_season().fingerprint
        )
        in_python(season)
        in_the_browser(season)


if __name__ == "__main__":
    main(*sys.argv[1:2])
