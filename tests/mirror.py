"""A local stand-in for the public archive, which can be told to misbehave."""

import threading
from collections import defaultdict
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from qball.library.downloads import git_sha1
from tests import files


@dataclass
class Mirror:
    catalogue: Path
    url: str = ""
    content: dict = field(default_factory=dict)
    faults: dict = field(default_factory=lambda: defaultdict(list))  # by path: one for each coming request
    requests: list = field(default_factory=list)
    stalled: threading.Event = field(default_factory=threading.Event)
    closing: threading.Event = field(default_factory=threading.Event)

    @property
    def options(self):
        return {"source": self.url, "catalogue": self.catalogue, "jobs": 1}


def archive_path(game_id):
    return f"/data/{game_id}.7z"


def log_path(game_id):
    return f"/data/events/{game_id}.csv"


@contextmanager
def running_mirror(folder, game_ids, tls=None):
    """With `tls`, a server's SSL context, it speaks HTTPS."""
    mirror = Mirror(folder / "catalogue.csv")
    rows = [["game_id", "date", "away", "home", "archive_path", "archive_git_sha1", "play_by_play_git_sha1"]]
    for game_id in game_ids:
        game = files.sample_game(game_id=game_id)
        archive, log = files.PACKERS["7z"](files.raw_json(game)), files.v2_csv(game)
        mirror.content |= {archive_path(game_id): archive, log_path(game_id): log}
        rows.append(
            [game_id, game.date, "GSW", "LAC", archive_path(game_id)[1:], git_sha1(archive), git_sha1(log)]
        )
    files.saved(folder, mirror.catalogue.name, files.to_csv(rows))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            mirror.requests.append(self.path)
            fault = mirror.faults[self.path].pop(0) if mirror.faults[self.path] else None
            body = mirror.content[self.path]
            if isinstance(fault, threading.Event):  # the answer waits for it
                fault.wait(120)
            status, retry_after = (
                fault if isinstance(fault, tuple) else (fault if isinstance(fault, int) else 200, None)
            )
            self.send_response(status)
            if retry_after:
                self.send_header("Retry-After", retry_after)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            with suppress(OSError):
                self.wfile.write(
                    {"corrupt": body[::-1], "truncated": body[:100], "stalled": body[:100]}.get(fault, body)
                )
            if fault == "stalled":
                mirror.stalled.set()
                mirror.closing.wait()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        mirror.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield mirror
        finally:
            mirror.closing.set()
            server.shutdown()
