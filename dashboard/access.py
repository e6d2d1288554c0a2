"""Who may connect, and who may change the library. Both are decided from each viewer's own request."""

import ipaddress
import logging
import os
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import SplitResult, unquote, urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from qball.errors import InputError

ALLOW_CHANGES, READ_ONLY, PUBLIC_URL = "QBALL_ALLOW_CHANGES", "QBALL_READ_ONLY", "QBALL_PUBLIC_URL"
# How the names of the headers begin that proxies and tunnels add.
_FORWARDING = (
    "forwarded",
    "x-forwarded-",
    "x-original-",
    "via",
    "x-real-ip",
    "x-client-ip",
    "cf-connecting-ip",
    "true-client-ip",
    "tailscale-",
)
_COMPONENT_FOLDERS = ("court", "web", "plotly")
# A sub-path with one of these names could not be told from the app's own files.
_OWN_FOLDERS = ("_stcore", "static", "media", *_COMPONENT_FOLDERS)
_UNKNOWN_NAME = (
    "Open Q-Ball at the address that it printed. "
    "To serve it at this one, start it with --public-url and the address."
)

serving = False  # until a `Gate` is built, pages can only be run from Python, by the owner


def is_loopback(host: str | None) -> bool:
    """Whether `host` names this computer and no other."""
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def is_read_only() -> bool:
    return os.environ.get(READ_ONLY, "") not in ("", "0")


def may_change(peer: str | None, headers: Mapping[str, str]) -> bool:
    """Whether the viewer who opened a socket from the address `peer` may change the library."""
    if is_read_only():
        return False
    if os.environ.get(ALLOW_CHANGES) == "1":
        return True
    # A proxy on this computer can hide everything else, but the browser names the page's own origin.
    return _is_direct(peer, headers) and is_loopback(_host_name(headers.get("origin", "")))


def public_urls() -> list[SplitResult]:
    """Where proxies serve the app, written as browsers write them."""
    return [_public_url(text) for text in os.environ.get(PUBLIC_URL, "").split()]


def _public_url(text: str) -> SplitResult:
    if not (_host_name(text) and text.lower().startswith(("http://", "https://"))):
        raise InputError(f"A public URL looks like https://film.example.org/qball, not “{text[:80]}”.")
    url = urlsplit(text)
    if (folder := url.path.strip("/").partition("/")[0]) in _OWN_FOLDERS:
        raise InputError(f"Q-Ball keeps files of its own under /{folder}: serve it under another path.")
    default_port = ":443" if url.scheme == "https" else ":80"
    return url._replace(netloc=url.netloc.lower().removesuffix(default_port), path=url.path.rstrip("/"))


class Gate:
    """Keeps other web sites out, and undoes what a proxy did to the Host and the path."""

    def __init__(self, app: ASGIApp) -> None:
        global serving
        serving, self.app, urls = True, app, public_urls()
        self.origins = {f"{url.scheme}://{url.netloc}" for url in urls}
        self.sub_paths = {unquote(url.path) for url in urls if url.path}
        # Streamlit's own base path moves its pages, but not our routes, which the pages look for beside them.
        self.base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
        self.names = {url.hostname for url in urls}
        if allowed_hosts := [name.lower() for name in st.get_option("server.allowedHosts")]:
            # Streamlit would refuse every name that its list lacks, even the owner's localhost.
            self.names |= set(allowed_hosts)
            st.config.set_option("server.allowedHosts", [*self.names, "localhost", "127.0.0.1", "::1"])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handler = self.app if scope["type"] == "lifespan" else self._handler(scope)
        await handler(scope, receive, send)

    def _handler(self, scope: Scope) -> ASGIApp:
        headers, path = MutableHeaders(scope=scope), scope["path"]
        host, origin = headers.get("host", ""), headers.get("origin")
        if scope["type"] == "websocket":
            same_origin = origin in (None, f"http://{host}", f"https://{host}")
            if origin in self.origins and not same_origin:
                # A proxy rewrote the Host, so Streamlit would take the page for another site's.
                headers["host"] = headers["x-forwarded-host"] = urlsplit(origin).netloc
            elif not (same_origin and self._host_is_ours(host)):
                _warn_of_refusal(origin or host)
                return WebSocketClose(WS_1008_POLICY_VIOLATION)
        elif not self._host_is_ours(host):
            return PlainTextResponse(_UNKNOWN_NAME, status_code=403)
        elif path in self.sub_paths and not _is_direct(scope["client"][0], headers):
            # The page's files are named relative to its folder.
            return RedirectResponse(f"{path}/?{scope['query_string'].decode('latin-1')}".removesuffix("?"))
        if path.startswith(tuple(f"{self.base}/{folder}/" for folder in _COMPONENT_FOLDERS)):
            scope["path"] = path.removeprefix(self.base)
        for sub_path in self.sub_paths - {self.base}:
            if path.startswith(f"{sub_path}/"):
                scope["path"] = path.removeprefix(sub_path)
        return self.app

    def _host_is_ours(self, host: str) -> bool:
        """A site that points its own name at 127.0.0.1 would otherwise pass as the same origin."""
        name = _host_name(f"//{host}")
        return is_loopback(name) or name in self.names or not is_loopback(st.get_option("server.address"))


def _is_direct(peer: str | None, headers: Mapping[str, str]) -> bool:
    """Whether the request comes from this computer, with no sign of a proxy."""
    forwarded = any(name.lower().startswith(_FORWARDING) for name in headers)
    return is_loopback(peer) and is_loopback(_host_name(f"//{headers.get('host', '')}")) and not forwarded


def _host_name(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


@lru_cache(maxsize=32)  # a refused page asks again every few seconds
def _warn_of_refusal(origin: str) -> None:
    logging.getLogger(__name__).warning(
        "Refused a page at %.200r. If that is your proxy, start Q-Ball with --public-url and its address.",
        origin,
    )
