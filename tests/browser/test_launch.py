"""Starting the app: ports, hosts, `streamlit run`, and a model that is not there."""

import errno
import socket
import subprocess
import sys

import psutil
import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from qball.cli import app as launcher
from qball.errors import InputError
from tests.browser.driving import CHECKOUT, QBALL, running, settled, unused_port


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def listening(app):
    sockets = psutil.Process(app.pid).net_connections()
    return {one.laddr.ip for one in sockets if one.status == psutil.CONN_LISTEN}


def test_a_busy_default_port_gives_the_next_free_one(busy_port, monkeypatch):
    monkeypatch.setattr(launcher, "DEFAULT_PORT", busy_port)
    assert busy_port < launcher.free_port("127.0.0.1", None) < busy_port + launcher.PORTS_TO_TRY


def test_a_busy_port_that_was_asked_for_is_refused_in_one_sentence(busy_port):
    result = subprocess.run([*QBALL, "--port", str(busy_port)], capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert result.stderr == f"Port {busy_port} is in use or not allowed: choose another with --port.\n"


def test_a_host_that_is_not_this_computer_is_named(monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EADDRNOTAVAIL, "Cannot assign requested address")

    monkeypatch.setattr(socket, "create_server", refuse)
    with pytest.raises(InputError, match="Cannot listen on elsewhere"):
        launcher.free_port("elsewhere", None)


def test_by_default_only_this_computer_can_connect_and_it_may_change_the_library(page, server):
    assert listening(server) == {"127.0.0.1"}
    page.goto(server.url)
    expect(page.get_by_role("button", name="Get a real game")).to_be_visible()
    assert server.log.read_text("utf-8").startswith(f"Q-Ball is at {server.url}")


def test_the_server_never_counts_on_the_browser_to_have_kept_a_message(page, server):
    """A reference to a message that the browser has dropped ends the page's connection for good."""
    frames = []

    def listen(websocket):
        if "_stcore" in websocket.url:
            websocket.on("framereceived", lambda frame: frames.append(frame))

    page.on("websocket", listen)
    page.goto(server.url + "/?game=demo&period=1&clock=718")
    settled(page.get_by_test_id("court"))
    assert max(map(len, frames)) > 10_000  # what Streamlit would cache by default
    assert not any(ForwardMsg.FromString(frame).metadata.cacheable for frame in frames)


def test_the_owner_of_a_shared_app_keeps_his_rights(page, serve, tmp_path):
    """With no model, which must leave a moving play and a plain message."""
    app = serve("--host", "0.0.0.0", QBALL_MODEL=str(tmp_path / "no model"))
    page.goto(app.url)
    expect(page.get_by_test_id("court").get_by_text("There are no numbers without a model.")).to_be_visible()
    expect(page.get_by_test_id("stAlert").first).to_contain_text("There is no model bundle")
    expect(page.locator("[data-possession]").first).to_be_visible()
    expect(page.get_by_role("button", name="Get a real game")).to_be_visible()
    assert "can look and drag, but cannot change the library" in app.log.read_text("utf-8")
    assert "Traceback" not in page.content() + app.log.read_text("utf-8")


@pytest.mark.parametrize(("script", "base"), [("streamlit_app.py", "qball"), ("dashboard/main.py", "")])
def test_streamlit_run_serves_the_same_app_from_any_folder(page, tmp_path, script, base):
    port = unused_port()
    command = [sys.executable, "-m", "streamlit", "run", str(CHECKOUT / script), f"--server.port={port}"]
    with running([*command, f"--server.baseUrlPath={base}"], port, tmp_path / "library", cwd=tmp_path) as app:
        assert listening(app) == {"127.0.0.1"}
        page.goto(f"{app.url}/{base}")
        expect(page.get_by_test_id("court")).to_have_attribute("data-playing", "true")
        expect(page.locator("html")).to_have_css("font-size", "15px")
        expect(page.get_by_role("button", name="Deploy")).to_have_count(0)
        page.close()
