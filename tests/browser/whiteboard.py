"""Draw on the board as a coach would, by mouse or by finger. Shared by the tests and the benchmark."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from playwright.sync_api import Page, expect

Spot = tuple[float, float]
_PIXELS = """(floor, spots) => spots.map(([x, y]) => {
    const point = new DOMPoint(x, y).matrixTransform(floor.getScreenCTM());
    return [point.x, point.y];
})"""


class Coach:
    """Spots are in feet. `gestures` counts every drag and every press."""

    def __init__(self, page: Page, touch: bool = False) -> None:
        self.page, self.root, self.gestures = page, page.get_by_test_id("draw"), 0
        self.strokes = self.root.locator("button.stroke")
        self._finger = page.context.new_cdp_session(page) if touch else None

    def open(self, address: str) -> None:
        self.page.goto(address)
        self.heard()

    def heard(self) -> None:
        """Wait until Python has every edit, and the board shows its answer."""
        self._painted()
        expect(self.root).to_have_attribute("data-heard", "")

    def press(self, name: str) -> None:
        button = self.root.get_by_role("button", name=name, exact=True)
        button.tap() if self._finger else button.click()
        self.gestures += 1

    def drag(self, *spots: Spot) -> None:
        """Through these spots. With one, it is a tap."""
        self._painted()
        corners = self.page.get_by_role("group", name="Court").locator("> g").first.evaluate(_PIXELS, spots)
        points = [point for leg in pairwise(corners) for point in np.linspace(*leg, 4)[1:].tolist()]
        self._trace(corners[0], points)
        self.gestures += 1

    def hammer(self) -> None:
        """From the first formation: a baseline drive, and a back screen for the far corner."""
        self.drag((27, 37), (14, 39), (5, 36), (3, 31))
        self.press("Screen")
        self.drag((7, 15), (12, 7.5))
        self.drag((19, 4.5), (12, 3), (3, 1.5))
        self.drag((3, 31), (3, 1.5))
        self.press("Shot")

    def _trace(self, start: Sequence[float], points: Sequence[Sequence[float]]) -> None:
        if self._finger:
            events = [
                ("touchStart", [start]),
                *(("touchMove", [point]) for point in points),
                ("touchEnd", []),
            ]
            for kind, touched in events:
                touches = [{"x": x, "y": y} for x, y in touched]
                self._finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
            return
        self.page.mouse.move(*start)
        self.page.mouse.down()
        for point in points:
            self.page.mouse.move(*point)
        self.page.mouse.up()

    def _painted(self) -> None:
        self.page.evaluate(
            "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
