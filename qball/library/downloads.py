"""One file over HTTP, checked against its git hash, with a few polite retries."""

import hashlib
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from pathlib import PurePosixPath

import httpx

from qball.errors import DownloadError, InputError

ATTEMPTS = 3
FIRST_PAUSE_SECONDS = 1.0  # doubled after each failure
SILENCE_SECONDS = 20.0
MAX_SECONDS = 900.0  # for one file: a game on a 64 kbit/s line
MAX_BYTES = 2**27  # a public archive is under 10 MB
MAX_WAIT_SECONDS = 120.0  # a server that asks for a longer pause is left alone
_INSTEAD = "or import a file that you have with `qball import FILE` or on the Games page"


class SourceUnavailableError(DownloadError):
    """No other file would fare better, so the batch stops."""


class _RetryError(Exception):
    def __init__(self, error: DownloadError, wait_seconds: float = 0.0) -> None:
        self.error, self.wait_seconds = error, wait_seconds


def git_sha1(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()


def check_source(source: str) -> None:
    try:
        url = httpx.URL(source)
        if url.scheme in ("http", "https") and url.host:
            return
    except httpx.InvalidURL:
        pass
    raise InputError(f"The source must be an http:// or https:// address, not “{source[:80]}”.")


def download(url: str, sha1: str, on_share: Callable[[float], None] = lambda share: None) -> bytes:
    """The file at `url`. `on_share` hears how much of it has arrived, from 0 to 1."""
    for attempt in range(ATTEMPTS):
        try:
            return _attempt(httpx.URL(url), sha1, on_share)
        except _RetryError as retry:
            error = retry.error
            if attempt == ATTEMPTS - 1 or retry.wait_seconds > MAX_WAIT_SECONDS:
                break
            time.sleep(max(retry.wait_seconds, FIRST_PAUSE_SECONDS * 2**attempt))
    raise error


def _attempt(url: httpx.URL, sha1: str, on_share: Callable[[float], None]) -> bytes:
    name = PurePosixPath(url.path).name
    deadline = time.monotonic() + MAX_SECONDS
    content = bytearray()
    try:
        with httpx.stream("GET", url, timeout=SILENCE_SECONDS, follow_redirects=True) as response:
            _check_status(response, name)
            declared = response.headers.get("content-length", "")
            size = int(declared) if declared.isdecimal() else 0
            for chunk in response.iter_bytes():
                content += chunk
                if max(size, len(content)) > MAX_BYTES:
                    raise DownloadError(f"{name} is over the limit of {MAX_BYTES >> 20} MB for a download.")
                if time.monotonic() > deadline:
                    raise DownloadError(f"{name} was arriving too slowly, and was given up.")
                on_share(min(response.num_bytes_downloaded / size, 1) if size else 0)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
        sentence = f"Cannot reach {url.host}: check your connection, {_INSTEAD}."
        raise _RetryError(SourceUnavailableError(sentence)) from None
    except httpx.TimeoutException:
        raise _RetryError(DownloadError(f"{name} timed out: {url.host} stopped answering.")) from None
    except httpx.HTTPError:
        raise _RetryError(DownloadError(f"{name} was cut short on its way from {url.host}.")) from None
    if git_sha1(bytes(content)) != sha1:
        raise _RetryError(DownloadError(f"{name} does not match the catalogue's hash, so it was not used."))
    return bytes(content)


def _check_status(response: httpx.Response, name: str) -> None:
    host, status = response.url.host, response.status_code
    if status == httpx.codes.TOO_MANY_REQUESTS:
        busy = SourceUnavailableError(
            f"{host} is limiting downloads (HTTP 429): try again later, {_INSTEAD}."
        )
        raise _RetryError(busy, _wait_seconds(response))
    if status == httpx.codes.NOT_FOUND:
        raise DownloadError(f"{name} is not on {host} (HTTP 404).")
    if status != httpx.codes.OK:
        error = DownloadError(f"{name} was refused by {host} (HTTP {status}).")
        raise _RetryError(error, _wait_seconds(response)) if response.is_server_error else error


def _wait_seconds(response: httpx.Response) -> float:
    """Retry-After is a number of seconds, or a date."""
    value = response.headers.get("retry-after", "")
    if date := parsedate_tz(value):
        return mktime_tz(date) - time.time()
    return float(value) if value.isdecimal() else 0.0
