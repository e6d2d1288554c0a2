"""`qball app`: start the dashboard."""

import errno
import importlib
import os
import socket
import sys
import threading
import time
import tomllib
import webbrowser
from typing import Annotated, Any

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
        bool, typer.Option("--allow-changes", help="Let viewers of a shared app change the library.")
    ] = False,
) -> None:
    """Open the dashboard."""
    port = free_port(host, port)
    sys.path.insert(0, str(APP_ROOT))
    shell = importlib.import_module("dashboard.shell")
    if allow_changes:
        os.environ[shell.ALLOW_CHANGES] = "1"
    if not shell.is_loopback(host):
        rights = "and can change the library" if allow_changes else "but cannot change the library"
        typer.echo(
            f"Anyone who can reach this computer on port {port} can look and drag, {rights}.", err=True
        )

    address = (EVERY_ADDRESS.get(host, host), port)
    threading.Thread(target=_announce, args=(address, not no_browser), daemon=True).start()
    settings = _flattened(tomllib.loads((APP_ROOT / ".streamlit" / "config.toml").read_text("utf-8")))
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


def _flattened(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested settings under the dotted names that Streamlit takes."""
    flat: dict[str, Any] = {}
    for name, value in table.items():
        flat |= _flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name: value}
    return flat
