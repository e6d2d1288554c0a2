import re
import socket
import sys

from playwright.sync_api import expect

from tests.browser.driving import running, settled, unused_port


def test_the_play_moves_before_torch_has_loaded_and_messages_are_not_held_back(page, tmp_path):
    port, gate = unused_port(), tmp_path / "gate"
    command = [sys.executable, "-m", "tests.browser.slow_start", "--no-browser", "--port", str(port)]
    with running(command, port, tmp_path / "library", GATE=str(gate)) as app:
        page.goto(app.url)
        court = page.get_by_test_id("court")
        expect(court).to_have_attribute("data-frame", re.compile("[1-9]"))
        expect(court).to_contain_text("Loading the model")
        gate.touch()
        settled(court)
        page.goto("about:blank")
    assert f"option {socket.TCP_NODELAY} is True" in app.log.read_text("utf-8")
