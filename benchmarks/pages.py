"""Every page and panel of the app as an address, and the time that it takes to show in a real browser."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil
from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.court import PATIENCE_MS, open_page
from benchmarks.examples import Example
from qball.paths import model_folder
from tests.browser.driving import chromium_path, running_app, settled

_IDLE_SHARE = 0.05  # of a core, which a court that is being watched stays under
# Open an address as a link within the app does. Count the milliseconds until the last frame in which a run of
# the page, or a component's drawing, was under way.
_UNTIL_SHOWN = """async (address) => {
  const [start, quiet] = [performance.now(), 300];
  let [end, hasRun] = [start, false];
  const runs = new MutationObserver(() => ([end, hasRun] = [Infinity, true]));
  runs.observe(document.body, { subtree: true, attributeFilter: ["data-test-script-state"] });
  const isBusy = () =>
    !document.querySelector("[data-test-script-state=notRunning]") ||
    [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")].some((each) =>
      each.shadowRoot?.querySelector("[aria-busy=true], [data-state=drawing]"));
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
  while (!hasRun || performance.now() - end < quiet) {
    await new Promise(requestAnimationFrame);
    end = isBusy() ? Infinity : Math.min(end, performance.now());
    if (performance.now() - start > 120000) throw new Error(`${address} never settles`);
  }
  runs.disconnect();
  return end - start;
}"""


class Step(NamedTuple):
    address: Callable[[Example], str]
    shows: str  # a selector, without which the page has not done what was asked
    limit: float = 0.5  # seconds


def _replay(query: str = "") -> Callable[[Example], str]:
    """Paused at the example's pass. `query` may name its fields, as in `{0.team}`."""
    return _at("./?game={0.game_id}&period={0.period}&clock={0.clock}&" + query)


def _at(address: str) -> Callable[[Example], str]:
    return address.format


def _what_if(query: str) -> Callable[[Example], str]:
    return lambda each: f"{each.scene.link('.')}&{query.format(each)}"


def _draw(view: str) -> Callable[[Example], str]:
    return lambda each: f"{each.drawing.link('.')}&view={view}"


_LIST, _TABLE, _SLIDES, _REPORT = "[data-play]", "table", ".deck", "article h1"
_FIND, _REVIEW, _RANKINGS = "panel=Find&", "panel=Review&whose={0.team_id}&", "./rankings?data=My library&"
STEPS = {
    "Replay, in another game": Step(_replay(), "[data-possession]"),
    "Ghosts": Step(_replay("ghosts=720"), "text=Ghosts from"),
    "Find": Step(_replay(_FIND), _LIST),
    "Find, by team and result, sorted": Step(
        _replay(_FIND + "team={0.team}&results=missed&sort=highest"), _LIST
    ),
    "Find, by action and coverage": Step(_replay(_FIND + "actions=ball_screen&coverages=switch"), _LIST),
    "Find, by lineup and recent games": Step(
        _replay(_FIND + "team={0.team}&on_floor={0.player_id}&recent=10"), _LIST
    ),
    "Similar": Step(_replay("panel=Similar"), _LIST),
    "Similar, with a filter": Step(_replay("panel=Similar&filtered=1&actions=drive"), _LIST),
    "Review": Step(_replay(_REVIEW), _LIST),
    "Review, rotations": Step(_replay(_REVIEW + "end=defense"), "text=rotation"),
    "Saved, a playlist": Step(_replay("panel=Saved&playlist={0.playlist_id}"), _LIST),
    "What-if, why": Step(_what_if("view=why"), "[data-testid=ranked]"),
    "What-if, where to stand": Step(_what_if("view=stand&player={0.receiver}"), "[data-testid=ranked]"),
    "What-if, suggestion": Step(_what_if("view=suggestion"), "[data-testid=ranked]"),
    "What-if, side by side": Step(_what_if("view=compare"), ".court"),
    "Play it out": Step(_what_if("view=play"), "[data-testid=spread]"),
    "Draw": Step(_draw("draw"), "button.stroke"),
    "Draw, Play and its real plays": Step(_draw("play"), "[data-testid=real-plays]"),
    "Draw, Compare coverages": Step(_draw("compare"), "[data-testid=verdict]"),
    "Scout, a team": Step(_at("./scout?team={0.team}"), _REPORT, 1),
    "Scout, its recent games": Step(_at("./scout?team={0.team}&recent=10"), _REPORT, 1),
    "Scout, a game": Step(_at("./scout?game={0.game_id}"), _REPORT, 1),
    "Players": Step(_at("./players?player={0.player}"), _SLIDES),
    "Rankings": Step(_at("./rankings?minimum=1{0.number}0"), _TABLE),
    "Rankings, my library": Step(_at(_RANKINGS + "minimum=1"), _TABLE),
    "Rankings, a team's players": Step(_at(_RANKINGS + "minimum=1&team={0.team}&side=Defense"), _TABLE),
    "Rankings, lineups": Step(_at(_RANKINGS + "ranking=Lineups&minimum=1"), _TABLE),
    "Rankings, substitutions": Step(_at(_RANKINGS + "ranking=Substitutions&bench={0.team}"), _TABLE),
    "A rating's plays": Step(_replay(_FIND + "rating=offense&rated={0.player_id}"), _LIST),
    "Games": Step(_at("./games?game={0.game_id}"), ".quality-report"),
    "Games, public": Step(_at("./games?tab=Public games"), "text=Download all"),
    "Factors": Step(_at("./factors"), _SLIDES),
    "Model": Step(_at("./model"), _SLIDES),
}


class Wait(NamedTuple):
    seconds: float
    server_seconds: float  # of the processor, which other work on the computer changes far less


@dataclass(frozen=True)
class Visitor:
    page: Page
    server: psutil.Process

    def open(self, name: str, example: Example) -> Wait:
        step, before = STEPS[name], self.server_seconds()
        seconds = self.page.evaluate(_UNTIL_SHOWN, step.address(example)) / 1000
        wait = Wait(seconds, self.server_seconds() - before)
        expect(self.page.locator(step.shows).first, name).to_be_attached(timeout=10_000)
        faults = self.page.get_by_test_id("stException").or_(self.page.get_by_text("incomplete or damaged"))
        expect(faults, name).to_have_count(0, timeout=1000)
        return wait

    def tour(self, names: Sequence[str], examples: Sequence[Example]) -> dict[str, list[Wait]]:
        """A round of these steps for each example."""
        rounds = [[self.open(name, example) for name in names] for example in examples]
        return dict(zip(names, map(list, zip(*rounds, strict=True)), strict=True))

    def server_seconds(self) -> float:
        return float(sum(self.server.cpu_times()[:2]))


@contextmanager
def visiting(library: Path) -> Iterator[Visitor]:
    """The app's first page, once the server has done what it does in the background as it starts."""
    expect.set_options(timeout=PATIENCE_MS)
    began = time.perf_counter()
    with (
        sync_playwright() as playwright,
        running_app(library, QBALL_MODEL=str(model_folder())) as app,
        open_page(playwright.chromium.launch(executable_path=chromium_path()), app.url) as page,
    ):
        settled(page.get_by_test_id("court"))
        visitor, before = Visitor(page, psutil.Process(app.pid)), 0.0
        while visitor.server_seconds() - before > _IDLE_SHARE:
            before = visitor.server_seconds()
            page.wait_for_timeout(1000)
        print(f"  The server has read the library {time.perf_counter() - began - 1:.0f} s after its start")
        try:
            yield visitor
        except AssertionError as error:
            error.add_note(f"The server's log:\n{app.log.read_text('utf-8')}")
            raise
