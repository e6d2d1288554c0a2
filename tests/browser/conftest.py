"""A real server and a real browser. Helpers for driving them are in `tests.browser.driving`."""

import os
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import LAPTOP, PUBLIC_NAME, chromium_path, running_app

PATIENCE_MS = 60_000  # the first numbers wait for torch, on a machine that may be running other tests
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The app on a library that holds no game: `.url`, `.library`, `.log`. To change one, use `serve`."""
    with running_app(tmp_path_factory.mktemp("app") / "library") as app:
        yield app


@pytest.fixture
def serve(tmp_path):
    """`serve(*options, library=None, **environment)` starts an app for this test, on the test's library."""
    with ExitStack() as apps:
        yield lambda *options, library=None, **environment: apps.enter_context(
            running_app(library or tmp_path / "library", *options, **environment)
        )


@pytest.fixture(scope="module")
def browser():
    path = chromium_path()
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium or Chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=[f"--host-resolver-rules=MAP {PUBLIC_NAME} 127.0.0.1"]
        )


@pytest.fixture
def new_page(browser):
    """`new_page(**context_options)` opens another viewer. Errors in his console, or requests that leave
    this computer, fail the test."""
    contexts, problems = [], []

    def on_console(message):
        # A deep link always logs two 404s for Streamlit's own _stcore paths.
        if message.type == "error" and "_stcore" not in message.location["url"] + message.text:
            problems.append(f"{message.text} ({message.location['url']})")

    def on_request(request):
        url = urlsplit(request.url)
        if url.scheme.startswith("http") and url.hostname not in ("127.0.0.1", "localhost", PUBLIC_NAME):
            problems.append(f"loaded {request.url}")

    def open_page(**options):
        contexts.append(browser.new_context(**{"viewport": LAPTOP, **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", on_console)
        page.on("request", on_request)
        page.on("pageerror", lambda error: problems.append(error.stack or str(error)))
        return page

    yield open_page
    found = list(problems)
    for context in contexts:
        context.close()
    assert not found


@pytest.fixture
def page(new_page):
    """One viewer on a 1366 x 768 laptop."""
    return new_page()
