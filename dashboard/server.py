"""What the app adds to Streamlit's server: the components' files and sockets, and the gate."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from starlette.middleware import Middleware
from starlette.responses import Response
from starlette.routing import Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles

from dashboard import access, live, session_lock, settings, shell, warm_up
from dashboard.jobs import feed
from dashboard.no_delay import NoDelay
from dashboard.video import sockets as video

# A drag's scoring gives up the GIL at each tensor operation. At Python's default of 5 ms to get it back
# from a busy page, one answer would take most of a second.
SWITCH_INTERVAL_SECONDS = 0.0001


class FreshFiles(StaticFiles):
    """Files that browsers check before reuse, so that an upgrade never runs old modules."""

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["cache-control"] = "no-cache"
        return response


@asynccontextmanager
async def _lifespan(app: object) -> AsyncIterator[None]:
    settings.apply_missing()
    session_lock.install()
    sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)
    warm_up.start()
    yield


OPTIONS: dict[str, Any] = {
    "routes": [
        WebSocketRoute("/court/live", live.serve),
        WebSocketRoute("/court/jobs", feed.serve),
        WebSocketRoute("/court/video", video.encode),
        WebSocketRoute("/court/parts", video.parts),
        Mount("/web", FreshFiles(directory=Path(__file__).parent / "components" / "web")),
        Mount("/plotly", FreshFiles(packages=[("plotly", "package_data")])),
    ],
    "middleware": [Middleware(NoDelay), Middleware(access.Gate)],
    "lifespan": _lifespan,
    "on_script_error": shell.show_error,
}
