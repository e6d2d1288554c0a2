"""Explaining an option, beside `shap.KernelExplainer` at its defaults on raw inputs; and the placement map.

The explainer has no default background, so it is timed with two: as few scenes as ours has, and the hundred
that is the most it takes without a warning. Times are processor seconds on one thread, so other work on the
machine does not count.
"""

import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from shap import KernelExplainer

from benchmarks.common import real_data
from qball.analysis.cases import presets
from qball.analysis.edits import moved
from qball.analysis.explanations import Coalitions, explain_scene
from qball.analysis.placement import placements
from qball.analysis.react import reaction
from qball.game import SHOOT
from qball.models.bundle import load_model
from qball.models.model import Model
from qball.plays.label import label_game
from qball.plays.scenes import scenes_at
from qball.readers import read_game
from qball.scene import Scene, Scenes
from qball.training.fit_formations import COUNT

USUAL_BACKGROUND = 100
CHECKED = 5  # real frames whose exact Shapley values are worked out
_RAW = ("players", "ball", "held_seconds", "shot_clock", "game_clock")


def seconds(work: Callable[[], object], rounds: int = 1) -> float:
    times = []
    for _ in range(rounds):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return statistics.median(times)


def raw_inputs(scenes: Scenes) -> np.ndarray:
    """(b, 210): every coordinate of every path, and the clocks."""
    return np.hstack([getattr(scenes, name).reshape(len(scenes), -1) for name in _RAW])


def at_defaults(model: Model, scene: Scene, background: Scenes) -> np.ndarray:
    one = Scenes.of([scene])
    sizes = [getattr(one, name).size for name in _RAW]

    def shot_points(rows: np.ndarray) -> np.ndarray:
        columns = zip(_RAW, np.split(rows, np.cumsum(sizes)[:-1], axis=1), strict=True)
        inputs = {name: values.reshape(-1, *getattr(one, name).shape[1:]) for name, values in columns}
        return model.score(replace(one[np.zeros(len(rows), np.int64)], **inputs)).option_points[:, SHOOT]

    return KernelExplainer(shot_points, raw_inputs(background)).shap_values(raw_inputs(one)[0])


def spot_by_spot(model: Model, scene: Scene, spots: np.ndarray) -> None:
    for x, y in spots:
        model.score(Scenes.of([reaction(model, scene, moved(scene, scene.handler, x, y)) or scene]))


def real_frames() -> Scenes:
    """Half-court frames of a whole game in which nothing is unknown."""
    game = read_game(min((real_data() / "games").glob("*.7z")))
    plays = label_game(game)
    frames = np.random.default_rng(0).permutation(np.flatnonzero(plays.half_court & (plays.handler >= 0)))
    scenes = scenes_at(game, plays, frames[:1000])
    return scenes[np.isfinite(raw_inputs(scenes)).all(axis=1)]


def main() -> None:
    torch.set_num_threads(1)
    frames, model = real_frames(), load_model()
    background = frames[CHECKED:]
    scenes = {"A preset": presets()["closeout"].original, "A real frame": frames.scene(0)}
    explain_scene(model, scenes["A preset"])

    print(
        f"{'Explaining':<14}{'ours':>8}{f'defaults, {COUNT} scenes':>26}{f'defaults, {USUAL_BACKGROUND}':>22}"
    )
    for name, scene in scenes.items():
        ours = seconds(partial(explain_scene, model, scene), 5)
        few, usual = (
            seconds(partial(at_defaults, model, scene, background[:n])) for n in (COUNT, USUAL_BACKGROUND)
        )
        print(f"{name:<14}{ours:6.2f} s{few:16.2f} s{few / ours:7.1f}x{usual:12.1f} s{usual / ours:7.0f}x")

    exact = np.array([Coalitions(model, frames.scene(row)).exact().parts for row in range(CHECKED)])
    errors = np.abs([explain_scene(model, frames.scene(row)).parts for row in range(CHECKED)] - exact)
    print(
        f"Against exact Shapley values on {CHECKED} real frames: mean error {errors.mean():.4f}, "
        f"worst {errors.max():.4f}; "
        f"the mean part is {np.abs(exact).mean():.4f}, the largest {np.abs(exact).max():.2f}."
    )

    print(f"\n{'Placement map':<14}{'ours':>8}{'spots':>8}{'one at a time':>18}")
    scene = scenes["A real frame"]
    for reach in (1.0, 2.5):
        spots = placements(model, scene, scene.handler, reach)
        rows, columns = np.nonzero(np.isfinite(spots.values["q_ball"]))
        ours = seconds(partial(placements, model, scene, scene.handler, reach), 5)
        each = seconds(
            partial(spot_by_spot, model, scene, np.column_stack([spots.x[columns], spots.y[rows]]))
        )
        print(f"{f'{reach:g} s away':<14}{ours:6.2f} s{len(rows):8}{each:8.2f} s{each / ours:7.0f}x")


if __name__ == "__main__":
    main()
