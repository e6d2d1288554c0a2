"""Each feature through its page, its command and Python, on one coarse quarter and on a season at 25 Hz.

    python -m benchmarks.interfaces [LIBRARY]     # a season, or whole games to copy into one

A page is timed in a real browser, a command as a whole process, and Python once its modules are imported and
the scores read. `season` times the pages on a season, `react` the drag, and `film` and `video` theirs.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import qball
from benchmarks.common import real_data, seconds
from benchmarks.examples import Example, examples
from benchmarks.libraries import imported, scored, season_of
from benchmarks.pages import Visitor, visiting
from qball.library.store import Library
from tests.browser.driving import QBALL

QUARTER = "0021500170.csv.xz"
ROUNDS = 3
_ENOUGH_SECONDS = 2  # whatever takes longer is timed once
_FRAME_SECONDS = 2  # for which frames are counted: a simulated run lasts at least as long
# Frames a second in which a player moved, with the run's slider pushed on every frame or left to play.
_FRAME_RATE = """async (root, [seconds, scrub]) => {
  const slider = root.querySelector("input[type=range]");
  const push = (share) => {
    slider.value = share * slider.max;
    slider.dispatchEvent(new Event("input"));
  };
  let drawn = 0;
  const players = new MutationObserver(() => drawn++);
  players.observe(root, { subtree: true, attributeFilter: ["transform"] });
  for (let frame = 0, end = performance.now() + 1000 * seconds; performance.now() < end; frame++) {
    if (scrub) push((frame % 20) / 20);
    await new Promise(requestAnimationFrame);
  }
  players.disconnect();
  return drawn / seconds;
}"""


class Feature(NamedTuple):
    python: Callable[[Example], object]
    page: str = ""  # of `pages.STEPS`
    command: str = ""  # which may name the example's fields


def _export(table: str) -> Feature:
    def work(each: Example) -> object:
        return qball.export(table, each.library / "out.csv", library=each.library)

    return Feature(work, command=f"export {table} --out out.csv")


FEATURES = {
    "Review": Feature(lambda each: each.game().review(team=each.team), "Review"),
    "Rotations": Feature(lambda each: each.game().rotations(team=each.team), "Review, rotations"),
    "Ghosts": Feature(lambda each: each.game().possession(each.possession_id).ghosts().curve, "Ghosts"),
    "React": Feature(lambda each: each.scene.react().move(f"offense:{each.receiver}", 8, 10).options),
    "Where to stand": Feature(
        lambda each: each.scene.where_to_stand(f"offense:{each.receiver}"), "What-if, where to stand"
    ),
    "Play it out": Feature(lambda each: each.scene.play_out().shooters, "Play it out", "simulate play.json"),
    "Draw: Play, with real plays": Feature(
        lambda each: (each.drawing.play(), each.drawing.real_plays()), "Draw, Play and its real plays"
    ),
    "Draw: Compare coverages": Feature(lambda each: each.drawing.compare(), "Draw, Compare coverages"),
    "Find, by action": Feature(
        lambda each: qball.find(action="ball_screen", team=each.team, library=each.library),
        "Find, by action and coverage",
    ),
    "Similar": Feature(lambda each: each.scene.similar(), "Similar"),
    "Playlists": Feature(lambda each: qball.playlists(library=each.library), "Saved, a playlist"),
    "A team's report": Feature(
        lambda each: qball.report("team", each.team, library=each.library),
        "Scout, a team",
        "report team {0.team} --out out.html",
    ),
    "A game's report": Feature(
        lambda each: qball.report("game", each.game_id, library=each.library),
        "Scout, a game",
        "report game {0.game_id} --out out.html",
    ),
    "Ratings": _export("ratings")._replace(page="Rankings, my library"),
    "Every event, as CSV": _export("events"),
    "Every matchup, as CSV": _export("matchups"),
}


def median_seconds(work: Callable[[Example], object], asked: Sequence[Example]) -> float:
    spent = [seconds(partial(work, asked[0]))]
    if spent[0] < _ENOUGH_SECONDS:
        spent += [seconds(partial(work, each)) for each in asked[1:]]
    return float(np.median(spent))


def run_command(command: str, example: Example) -> None:
    subprocess.run(
        [*QBALL, *command.format(example).split()],
        env=os.environ | {"QBALL_LIBRARY": str(example.library)},
        cwd=example.library,
        capture_output=True,
        check=True,
    )


def without_the_page(asked: list[Example]) -> dict[str, tuple[float, float]]:
    """Each feature's command, or NaN, and its Python."""
    asked[0].scene.play_out(runs=1).to_file(asked[0].library / "play.json")
    qball.find(library=asked[0].library)  # which reads the scores
    return {
        name: (
            median_seconds(partial(run_command, feature.command), asked) if feature.command else np.nan,
            median_seconds(feature.python, asked),
        )
        for name, feature in FEATURES.items()
    }


def frame_rates(visitor: Visitor, example: Example) -> None:
    print(f"Frames a second; the display shows {visitor.page.evaluate('displayFrameRate(1)'):.0f}")
    for name, selector in (
        ("Play it out", ".court.runs"),
        ("Draw, Play and its real plays", "[data-testid=draw]"),
        ("Draw, Compare coverages", "[data-testid=draw]"),
    ):
        visitor.open(name, example)
        root = visitor.page.locator(selector)
        playing, scrubbing = (root.evaluate(_FRAME_RATE, [_FRAME_SECONDS, scrub]) for scrub in (False, True))
        print(f"  {name}: playing {playing:.0f}, scrubbing {scrubbing:.0f}")


def main(given: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        small = examples(imported(folder / "quarter", real_data() / "quarters" / QUARTER), ROUNDS)
        with visiting(folder / "quarter") as visitor:
            waits = visitor.tour([feature.page for feature in FEATURES.values() if feature.page], small)
            frame_rates(visitor, small[0])
        source = scored(Library(given)) if given else imported(folder / "source", real_data() / "games")
        large = examples(season_of(source, folder / "season"), ROUNDS)
        quarter, season = without_the_page(small), without_the_page(large)
    print(f"{'Seconds, the median of ' + str(ROUNDS):30}{'Page':>10}{'Command':>20}{'Python':>20}")
    print(" " * 30 + "".join(f"{size:>10}" for size in ("quarter", *("quarter", "season") * 2)))
    for name, feature in FEATURES.items():
        page = np.median([wait.seconds for wait in waits[feature.page]]) if feature.page else np.nan
        cells = page, *np.transpose([quarter[name], season[name]]).ravel()
        print(f"{name:30}" + "".join(" " * 10 if np.isnan(cell) else f"{cell:10.2f}" for cell in cells))


if __name__ == "__main__":
    main(*sys.argv[1:2])
