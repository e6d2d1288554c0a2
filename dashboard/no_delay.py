"""Send each message to the browser at once.

Streamlit binds its socket in a way that leaves Nagle's algorithm on. A small message then waits until the
one before it is acknowledged: a drag's numbers come a frame late, and a page's run takes about 60 ms longer.
"""

import socket
from contextlib import suppress

from starlette.types import ASGIApp, Receive, Scope, Send


class NoDelay:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # ASGI has no word for the connection. Uvicorn's `receive` is a method of the object that holds it.
        with suppress(AttributeError, OSError):  # another server, or a viewer who has already left
            connection = receive.__self__.transport.get_extra_info("socket")  # type: ignore[attr-defined]
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        await self.app(scope, receive, send)
