"""nginx on this computer, in front of a test's own app."""

import os
import shutil
from contextlib import contextmanager

import pytest

from tests.browser.driving import running

CONFIG = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{ listen 127.0.0.1:{port}; {locations} }}
}}
"""
SOCKETS = (
    "proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;"
)


@contextmanager
def running_nginx(folder, port, locations):
    """`locations` has the directives of each path."""
    nginx = shutil.which("nginx")
    if nginx is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no nginx on PATH")
    blocks = "".join(f"location {path} {{ {SOCKETS} {rules} }}" for path, rules in locations.items())
    (folder / "nginx.conf").write_text(CONFIG.format(port=port, locations=blocks))
    with running([nginx, "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"], port, folder / "unused"):
        yield
