"""An HTTP client that uses the computer's own proxies and certificates."""

import os
import ssl
from functools import partial
from typing import Any
from urllib.request import getproxies, proxy_bypass

import httpx
import truststore

from qball.errors import InputError


def client_for(url: httpx.URL, timeout: float) -> httpx.Client:
    def limit_handshake(event: str, details: dict[str, Any]) -> None:
        """httpcore would wait for ever on a SOCKS proxy that does not answer."""
        if event == "socks.setup_socks5_connection.started":
            details["stream"].read = partial(details["stream"].read, timeout=timeout)

    # With `trust_env`, httpx fails on any invalid proxy setting, even one that is not used.
    proxy = _proxy_for(url)
    try:
        return httpx.Client(
            proxy=proxy,
            verify=_certificates(url),
            trust_env=False,
            timeout=timeout,
            follow_redirects=True,
            event_hooks={"request": [lambda request: request.extensions.update(trace=limit_handshake)]},
        )
    except (ValueError, httpx.InvalidURL):  # the address is left out, as it may hold a password
        raise InputError(
            f"The proxy in {url.scheme.upper()}_PROXY or ALL_PROXY cannot be used: "
            "write it as http://HOST:PORT or socks5://HOST:PORT."
        ) from None


def route(url: httpx.URL) -> str:
    """For messages: the host, and whether it is reached through a proxy."""
    return f"{url.host} through your proxy" if _proxy_for(url) else url.host


def certificate_fault(error: BaseException | None) -> str | None:
    """Why a certificate was not trusted, if that is what caused `error`."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error.verify_message.rstrip(".") if isinstance(error, ssl.SSLCertVerificationError) else None


def _proxy_for(url: httpx.URL) -> str | None:
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or any(map(proxy_bypass, (url.host, url.netloc.decode()))):  # NO_PROXY may say ::1 or [::1]
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _certificates(url: httpx.URL) -> ssl.SSLContext:
    """The system's store, which has those that an employer installed, and any that the user names."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    file, folder = os.environ.get("SSL_CERT_FILE") or None, os.environ.get("SSL_CERT_DIR") or None
    if url.scheme == "https" and (file or folder):
        try:
            context.load_verify_locations(file, folder)
        except OSError:
            raise InputError(
                f"SSL_CERT_FILE names {file}, which is missing or holds no certificate: correct or unset it."
            ) from None
    return context
