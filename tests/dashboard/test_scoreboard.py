"""What the court's scoreboard reads, from its own JavaScript."""

import os
import shutil
import subprocess

import pytest

from dashboard.components.mounting import WEB

PROGRAM = f"""
import {{ shotClockText }} from "{(WEB / "court" / "clip.js").as_uri()}";
const clocks = {{ shot_clock: [7.5, null, null], game_clock: [300, 300, 20] }};
console.log([0, 1, 2].map((row) => shotClockText(clocks, row)).join(" "));
"""


def test_a_missing_shot_clock_is_off_only_at_the_end_of_a_period():
    if not (node := shutil.which("node")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no node on PATH")
    printed = subprocess.check_output([node, "--input-type=module", "--eval", PROGRAM], encoding="utf-8")
    assert printed.split() == ["7.5", "–", "off"]
