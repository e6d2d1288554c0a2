"""`qball app`: start the dashboard."""

import errno
import gc
import importlib
import os
import socket
import sys
import threading
import time
import webbrowser
from typing import Annotated

import typer

from qball.errors import InputError
from qball.paths import APP_ROOT

DEFAULT_PORT = 8501
PORTS_TO_TRY = 100
EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # and how this computer reaches each


def app(
    port: Annotated[
        int | None,
        typer.Option(
            min=1, max=65535, help=f"Port to listen on. Default: the first free from {DEFAULT_PORT}."
        ),
    ] = None,
    host: Annotated[str, typer.Option(help="Address to listen on; 0.0.0.0 shares the app.")] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    allow_changes: Annotated[
        bool, typer.Option("--allow-changes", help="Let viewers on other computers change the library.")
    ] = False,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Let nobody change the library, even at this computer.")
    ] = False,
    public_url: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="Where a proxy serves the app. May be repeated.")
    ] = None,
) -> None:
    """Open the dashboard."""
    if allow_changes and read_only:
        raise typer.BadParameter("it cannot go with --allow-changes.", param_hint="--read-only")
    port = free_port(host, port)
    gc.disable()  # until the imports are over: see `dashboard.warm_up`
    sys.path.insert(0, str(APP_ROOT))
    access = importlib.import_module("dashboard.access")
    given = {
        access.ALLOW_CHANGES: "1" * allow_changes,
        access.READ_ONLY: "1" * read_only,
        access.PUBLIC_URL: " ".join(public_url or ()),
    }
    os.environ.update({name: value for name, value in given.items() if value})
    rights = "and can" if access.may_change(None, {}) else "but cannot"
    places = [url.geturl() for url in access.public_urls()]
    for place in places + [f"this computer on port {port}"] * (not access.is_loopback(host)):
        typer.echo(f"Anyone who can reach {place} can look and drag, {rights} change the library.", err=True)

    address = (EVERY_ADDRESS.get(host, host), port)
    threading.Thread(target=_announce, args=(address, not no_browser), daemon=True).start()
    settings = importlib.import_module("dashboard.settings").settings()
    settings |= {"server.address": host, "server.port": port, "server.baseUrlPath": ""}
    settings |= {"logger.hideWelcomeMessage": True, "logger.level": "warning"}
    try:
        importlib.import_module("dashboard.main").app.run(config=settings)
    except KeyboardInterrupt:
        typer.echo("Q-Ball has stopped.", err=True)


def free_port(host: str, wanted: int | None) -> int:
    """`wanted` if it is free; with none wanted, the first free port from `DEFAULT_PORT`."""
    ports = [wanted] if wanted else range(DEFAULT_PORT, DEFAULT_PORT + PORTS_TO_TRY)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            socket.create_server((host, port), family=family).close()
        except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded
            if getattr(error, "errno", None) not in (errno.EADDRINUSE, errno.EACCES):
                raise InputError(f"Cannot listen on {host}: it is not an address of this computer.") from None
        else:
            return port
    raise InputError(f"Port {ports[0]} is in use or not allowed: choose another with --port.")


def _announce(address: tuple[str, int], open_browser: bool) -> None:
    """Once the server listens, say where."""
    while True:
        try:
            socket.create_connection(address, timeout=1).close()
            break
        except OSError:
            time.sleep(0.05)
    host, port = address
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    typer.echo(f"Q-Ball is at {url} (Ctrl+C stops it).", err=True)
    if open_browser:
        webbrowser.open(url)
