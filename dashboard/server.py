"""What the app adds to Streamlit's server: the court's files, its socket, and a guard on who connects."""

import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from dashboard import live, shell
from qball.errors import QBallError

# A drag's scoring gives up the GIL at each tensor operation. At Python's default of 5 ms to get it back
# from a busy page, one answer would take most of a second.
SWITCH_INTERVAL_SECONDS = 0.0001


class OwnPagesOnly:
    """Keep other web sites out: no socket from another origin, and no foreign name for a loopback server."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handler = self.app
        if scope["type"] == "http" and not _host_is_ours(HTTPConnection(scope)):
            handler = PlainTextResponse("Open Q-Ball at the address that it printed.", status_code=403)
        elif scope["type"] == "websocket":
            connection = HTTPConnection(scope)
            if not (_host_is_ours(connection) and _origin_is_ours(connection)):
                handler = WebSocketClose(WS_1008_POLICY_VIOLATION)
        await handler(scope, receive, send)


def _host_is_ours(connection: HTTPConnection) -> bool:
    """A site that points its own name at 127.0.0.1 would otherwise pass as the same origin."""
    if not shell.is_loopback(st.get_option("server.address")):
        return True
    host = connection.headers.get("host", "")
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    return shell.is_loopback(name) or name in st.get_option("server.allowedHosts")


def _origin_is_ours(connection: HTTPConnection) -> bool:
    """Browsers always name the page's origin; a script that names none is not acting for another site."""
    host = connection.headers.get("host", "")
    return connection.headers.get("origin") in (None, f"http://{host}", f"https://{host}")


class FreshFiles(StaticFiles):
    """Files that browsers check before reuse, so that an upgrade never runs old modules."""

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["cache-control"] = "no-cache"
        return response


def _read_first_game() -> None:
    from dashboard.moments import default_game_id

    with suppress(QBallError):  # the page meets the same error, and shows it
        shell.open_game(default_game_id())


@asynccontextmanager
async def _lifespan(app: object) -> AsyncIterator[None]:
    sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)
    threading.Thread(target=_read_first_game, daemon=True).start()  # while the browser loads Streamlit
    yield


OPTIONS: dict[str, Any] = {
    "routes": [
        WebSocketRoute("/court/live", live.serve),
        Mount("/court", FreshFiles(directory=Path(__file__).parent / "court" / "web")),
        Mount("/slides", FreshFiles(directory=Path(__file__).parent / "slides" / "web")),
        Mount("/plotly", FreshFiles(packages=[("plotly", "package_data")])),
    ],
    "middleware": [Middleware(OwnPagesOnly)],
    "lifespan": _lifespan,
    "on_script_error": shell.show_error,
}
