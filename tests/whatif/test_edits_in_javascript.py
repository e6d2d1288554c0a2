"""A drag edits the scene in the browser. It must give the very scene that Python's edit gives."""

import json
import os
import random
import shutil
import subprocess

import msgspec
import pytest

from dashboard.components.mounting import WEB
from qball.analysis.cases import presets
from qball.analysis.edits import ball_given, moved, steered
from qball.matchups import velocities_in
from qball.scene import Scenes, to_scene

IN_PYTHON = {
    "moved": lambda scene, slot, spot: moved(scene, slot, *spot),
    "steered": steered,
    "ballGiven": ball_given,
}
# Appended to scene.js. Each run of edits builds on JavaScript's own results, so that a drift would add up.
DRIVER = """
import { readFileSync } from "node:fs";
const edit = { moved, steered, ballGiven };
const answers = JSON.parse(readFileSync(0, "utf8")).map(([scene, edits]) =>
  edits.map(([name, ...details]) => {
    scene = edit[name](scene, ...details);
    return [scene, tenOf(scene).map((player) => velocityOf(player) ?? [0, 0])];
  }),
);
console.log(JSON.stringify(answers));
"""


def any_edit(chance):
    def hundredths(low, high):  # the court's own precision
        return round(chance.uniform(low, high), 2)

    return chance.choices(
        [
            ("moved", chance.randrange(10), (hundredths(-2, 96), hundredths(-2, 52))),
            ("steered", chance.randrange(10), (hundredths(-25, 25), hundredths(-25, 25))),
            ("ballGiven", chance.randrange(5)),
        ],
        weights=[12, 4, 1],  # a new handler loses the ball's path, so that must be rare
    )[0]


def test_javascript_and_python_edit_a_scene_alike(replayed):
    if not (node := shutil.which("node")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no node on PATH")
    chance = random.Random(0)
    scenes = [replayed] * 20 + [preset.original for preset in presets().values()]
    runs = [(scene, [any_edit(chance) for _ in range(15)]) for scene in scenes]
    program = (WEB / "court" / "scene.js").read_text("utf-8") + DRIVER
    printed = subprocess.check_output(
        [node, "--input-type=module", "--eval", program], input=msgspec.json.encode(runs)
    )
    for (scene, edits), answers in zip(runs, json.loads(printed), strict=True):
        for (name, *details), (in_javascript, arrows) in zip(edits, answers, strict=True):
            scene = IN_PYTHON[name](scene, *details)
            assert to_scene(in_javascript) == scene, (name, details)
            read_by_the_model = velocities_in(Scenes.of([scene]))[0]
            assert [complex(*arrow) for arrow in arrows] == pytest.approx(read_by_the_model, abs=1e-3)
