"""Use an installed Q-Ball as a new user would. `check_wheel` runs this in a new environment."""

import json
import re
import socket
import subprocess
import sys
import tomllib
import urllib.request
from pathlib import Path

from streamlit.testing.v1 import AppTest

import qball
from qball.library.store import Library
from qball.paths import APP_ROOT
from qball.plays.scenes import scenes_at
from qball.scene import encode_scenes

QBALL = Path(sys.executable).with_name("qball")
CHECKOUT = Path(__file__).parents[1]
COMMIT = sys.argv[1]


def output(*arguments: str) -> str:
    return subprocess.run([QBALL, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def check_files() -> None:
    assert Path(qball.__file__).is_relative_to(sys.prefix), "this is not the installed package"
    tracked = [
        "git",
        "-C",
        CHECKOUT,
        "ls-tree",
        "-r",
        "--name-only",
        COMMIT,
        "dashboard",
        "assets",
        ".streamlit",
    ]
    names = subprocess.run(tracked, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    missing = [name for name in names if (CHECKOUT / name).exists() and not (APP_ROOT / name).is_file()]
    assert not missing, f"the wheel lacks {missing}"
    assert "theme" in tomllib.loads((APP_ROOT / ".streamlit" / "config.toml").read_text("utf-8"))


def check_commands() -> None:
    assert "0021500177" in output("games", "--public")
    game, plays = Library().load("demo")
    scene = scenes_at(game, plays, plays.actions["frame"].to_numpy()[:1]).scene(0)
    Path("ma scène.json").write_bytes(encode_scenes(scene))
    options = json.loads(output("score", "ma scène.json"))["options"]
    assert abs(sum(option["probability"] for option in options) - 1) < 0.01


def check_server() -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [QBALL, "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as app:
        try:
            assert any("Q-Ball is at" in line for line in app.stderr), "the app did not start"
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert direct.open(f"http://127.0.0.1:{port}/", timeout=60).status == 200
        finally:
            app.kill()


def check_pages() -> None:
    """Each page draws with the dependencies that the wheel declares, and no others."""
    sys.path.insert(0, str(APP_ROOT))
    dashboard = APP_ROOT / "dashboard"
    pages = re.findall(r'"(\w+/page\.py)"', (dashboard / "main.py").read_text("utf-8"))
    assert pages, "no page was found"
    for page in pages:
        app = AppTest.from_file(str(dashboard / "main.py"), default_timeout=300).run()
        app.switch_page(page).run()
        problems = [element.value for element in (*app.exception, *app.error)]
        assert not problems, f"{page}: {problems}"


if __name__ == "__main__":
    for check in (check_files, check_commands, check_server, check_pages):
        check()
    print("The installed package works.")
