"""One file over HTTP, checked against its git hash, with retries and back-off."""

import hashlib
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from pathlib import PurePosixPath

import httpx
import socksio
import tenacity

from qball.errors import DownloadError, InputError
from qball.library.connections import certificate_fault, client_for, route

ATTEMPTS = 3
FIRST_PAUSE_SECONDS = 1.0  # doubled after each failure
SILENCE_SECONDS = 20.0
MAX_SECONDS = 900.0  # for one file: a game on a 64 kbit/s line
MAX_BYTES = 2**27  # a public archive is under 10 MB
MAX_WAIT_SECONDS = 120.0  # we do not retry if the server asks for a longer pause
_CLIENT_REFUSED = (401, 403, 407, 451)  # these refuse the client, not one file
_INSTEAD = "or import a file that you have with `qball import FILE` or on the Games page"


class SourceUnavailableError(DownloadError):
    """Every other file would fail too, so the batch stops."""


class _RetryError(Exception):
    """A possibly temporary fault. `error` is raised if the retries run out."""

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
    """The file at `url`. `on_share` is called with the share that has arrived, from 0 to 1."""
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(_RetryError),
        wait=_pause_seconds,
        stop=lambda state: state.attempt_number >= ATTEMPTS or state.upcoming_sleep > MAX_WAIT_SECONDS,
        sleep=time.sleep,
        reraise=True,
    )
    try:
        with client_for(address := httpx.URL(url), SILENCE_SECONDS) as client:
            return retrying(_attempt, client, address, sha1, on_share)
    except InputError as error:
        raise SourceUnavailableError(str(error)) from None
    except _RetryError as retry:
        raise retry.error from None


def _pause_seconds(state: tenacity.RetryCallState) -> float:
    """As long as the server asked, if that is longer than our own pause."""
    asked = getattr(state.outcome and state.outcome.exception(), "wait_seconds", 0.0)
    return max(asked, tenacity.wait_exponential(FIRST_PAUSE_SECONDS)(state))


def _attempt(client: httpx.Client, url: httpx.URL, sha1: str, on_share: Callable[[float], None]) -> bytes:
    name = PurePosixPath(url.path).name
    deadline = time.monotonic() + MAX_SECONDS
    content = bytearray()
    try:
        with client.stream("GET", url) as response:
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
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, socksio.SOCKSError) as error:
        if fault := certificate_fault(error):
            raise SourceUnavailableError(
                f"The certificate of {url.host} is not trusted ({fault}): if your network inspects traffic, "
                f"install its certificate or name it in SSL_CERT_FILE, {_INSTEAD}."
            ) from None
        sentence = f"Cannot reach {route(url)}: check your connection, {_INSTEAD}."
        raise _RetryError(SourceUnavailableError(sentence)) from None
    except httpx.TimeoutException:
        raise _RetryError(DownloadError(f"{name} timed out: {route(url)} stopped answering.")) from None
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
    if status in _CLIENT_REFUSED:
        raise SourceUnavailableError(
            f"{host} refuses downloads (HTTP {status}): try again later, {_INSTEAD}."
        )
    if status == httpx.codes.NOT_FOUND:
        raise DownloadError(f"{name} is not on {host} (HTTP 404).")
    if status != httpx.codes.OK:
        refusal = f"{name} was refused by {host} (HTTP {status})."
        wait_seconds = _wait_seconds(response)
        # Retry-After means that the whole server is down.
        error = SourceUnavailableError(refusal) if wait_seconds > 0 else DownloadError(refusal)
        raise _RetryError(error, wait_seconds) if response.is_server_error else error


def _wait_seconds(response: httpx.Response) -> float:
    """Retry-After is a number of seconds, or a date."""
    value = response.headers.get("retry-after", "")
    if date := parsedate_tz(value):
        return mktime_tz(date) - time.time()
    return float(value) if value.isdecimal() else 0.0
