"""Start the app and use its court as a person would. Shared by the browser tests and the benchmark."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Locator, Page, ViewportSize, expect

LAPTOP: ViewportSize = {"width": 1366, "height": 768}
QBALL = [sys.executable, "-c", "from qball.cli import main; main()"]
START_SECONDS = 90
PUBLIC_NAME = "film.test"  # the tests' browser finds it on this computer
CHECKOUT = Path(__file__).parents[2]


@dataclass(frozen=True)
class App:
    url: str
    library: Path
    log: Path
    pid: int


def chromium_path() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def unused_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(
    command: list[str], port: int, library: Path, *, cwd: Path = CHECKOUT, **environment: str
) -> Iterator[App]:
    """Run a server's `command` until the block ends, which starts once it listens on `port`."""
    library.parent.mkdir(parents=True, exist_ok=True)
    log = library.parent / f"server-{port}.log"
    settings = {**os.environ, "QBALL_MODEL": "", "QBALL_LIBRARY": str(library), **environment}
    with log.open("wb") as output:
        process = subprocess.Popen(command, env=settings, stdout=output, stderr=output, cwd=cwd)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not _listens(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start:\n{log.read_text('utf-8')}")
            time.sleep(0.02)
        yield App(f"http://127.0.0.1:{port}", library, log, process.pid)
    finally:
        process.kill()
        process.wait()


@contextmanager
def running_app(library: Path, *options: str, **environment: str) -> Iterator[App]:
    """`qball app` with these options, on a port of its own."""
    port = unused_port()
    command = [*QBALL, "app", "--no-browser", "--port", str(port), *options]
    with running(command, port, library, cwd=CHECKOUT, **environment) as app:
        yield app


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def settled(court: Locator) -> Locator:
    """Wait until the court's numbers are those of the scene that it shows."""
    expect(court).to_have_attribute("data-numbers", "current")
    return court


def probabilities(court: Locator) -> dict[str, float]:
    """Each option's probability as the court shows it."""
    read = "all => all.map(option => [option.dataset.option, Number(option.dataset.probability)])"
    return dict(settled(court).locator("[data-option]").evaluate_all(read))


def centre(element: Locator) -> tuple[float, float]:
    box = element.bounding_box()
    assert box is not None
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page: Page, element: Locator, right: float, down: float) -> None:
    """Drag `element` by so many pixels."""
    x, y = centre(element)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + right, y + down, steps=5)
    page.mouse.up()
