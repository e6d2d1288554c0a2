"""Downloads under a computer's proxy and certificate settings. Every server here is the test's own."""

import os
import socket
import ssl
import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest
import trustme

import qball
from qball.library import downloads
from tests.files import statuses
from tests.mirror import running_mirror

GAME = "0029900001"


@pytest.fixture(autouse=True)
def plain_settings(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)
    monkeypatch.setattr(downloads, "FIRST_PAUSE_SECONDS", 0)


@pytest.fixture
def mirror(tmp_path):
    with running_mirror(tmp_path, [GAME]) as running:
        yield running


@pytest.fixture
def secure_mirror(tmp_path):
    """Its certificate comes from an authority that is in `authority.pem` alone."""
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    with running_mirror(tmp_path, [GAME], tls) as running:
        yield running


@pytest.fixture
def socks(mirror):
    """A SOCKS5 proxy that leads only to the mirror. `carried` counts its connections."""

    class Handler(StreamRequestHandler):
        def handle(self):
            self.rfile.read(self.rfile.read(2)[1])
            self.wfile.write(b"\5\0")
            self.rfile.read(10)
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            self.server.carried += 1
            with socket.create_connection(("127.0.0.1", int(mirror.url.rpartition(":")[2]))) as onward:
                onward.sendall(b"".join(iter(self.rfile.readline, b"\r\n")) + b"\r\n")
                self.wfile.writelines(iter(lambda: onward.recv(2**16), b""))

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        server.carried, server.url = 0, f"socks5://127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(("exempt", "carried"), [("", 2), ("[::1],localhost", 2), ("[::1], 127.0.0.1", 0)])
def test_a_socks_proxy_is_used_unless_the_source_is_exempt(mirror, socks, monkeypatch, exempt, carried):
    monkeypatch.setenv("ALL_PROXY", socks.url)
    monkeypatch.setenv("NO_PROXY", exempt)
    monkeypatch.setenv("HTTPS_PROXY", "nonsense://for another scheme")
    monkeypatch.setenv("SSL_CERT_FILE", "missing, but of no use without TLS")
    assert statuses(qball.fetch(GAME, **mirror.options)) == ["imported"]
    assert socks.carried == carried


@pytest.mark.parametrize("proxy", ["socks4://me:secret@127.0.0.1:1", "http://me:secret@127.0.0.1:port"])
def test_an_unusable_proxy_is_named_without_its_password(mirror, monkeypatch, proxy):
    monkeypatch.setenv("ALL_PROXY", proxy)
    (outcome,) = qball.fetch(GAME, **mirror.options)
    assert "ALL_PROXY cannot be used" in outcome.message
    assert "secret" not in outcome.message
    assert mirror.requests == []


@pytest.mark.parametrize("reads", [3, -1], ids=["hangs up", "stays silent"])
def test_a_proxy_that_does_not_speak_socks_is_blamed(mirror, socks, monkeypatch, reads):
    monkeypatch.setattr(downloads, "SILENCE_SECONDS", 0.1)
    monkeypatch.setattr(socks.RequestHandlerClass, "handle", lambda self: self.rfile.read(reads))
    monkeypatch.setenv("ALL_PROXY", socks.url)
    assert "through your proxy" in qball.fetch(GAME, **mirror.options)[0].message


def test_a_certificate_must_be_trusted_and_the_message_says_how(secure_mirror, tmp_path, monkeypatch):
    def fetch():
        (outcome,) = qball.fetch(GAME, **secure_mirror.options)
        return outcome

    assert "certificate of 127.0.0.1 is not trusted" in fetch().message
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    assert "gone.pem, which is missing" in fetch().message
    assert secure_mirror.requests == []
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    assert fetch().status == "imported"
