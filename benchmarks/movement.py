"""Simulated defenders against real ones, through `qball.simulate`, and the time that a step takes.

`python -m benchmarks.movement [validation]` runs on the library's test games, or on its validation games.
Each play is a real frame's scene, with the five real routes and the ball's, at the game's own frame rate.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np

import qball
from qball import court
from qball.errors import InputError
from qball.game import NOBODY, Game, Plays
from qball.library.store import Library
from qball.models.bundle import load_model
from qball.models.model import Model
from qball.models.movement import NOISE, MovementState, Routes
from qball.plays.beat import frames_per_beat
from qball.plays.scenes import scenes_at
from qball.scene import BEAT_SECONDS, Scenes, to_scene
from qball.simulation.play import BALL, FORMAT, PLAYER_ROUTES, to_play
from qball.training.movement_evaluation import ROUTE_BEATS, constant_velocity, man_ball_rim_rule, open_share

_PLAYS = 1500  # at each frame rate
_QUOTED = [1, 3, 7]  # 1.04, 2.08 and 4.16 s
_FILE_PLAYS = 100

# A play; the real players (ROUTE_BEATS, 10, 2) and ball (ROUTE_BEATS, 3); whether it is in the half court.
Case = tuple[dict[str, Any], np.ndarray, np.ndarray, bool]


def real_plays(game: Game, plays: Plays, count: int) -> list[Case]:
    """From random frames whose possession is tracked for `ROUTE_BEATS` more."""
    tracking, stride = game.tracking, frames_per_beat(game.tracking)
    span = ROUTE_BEATS * stride
    frames = np.flatnonzero(plays.handler[:-span] != NOBODY)
    frames = frames[tracking.stretch[frames] == tracking.stretch[frames + span]]
    frames = frames[
        np.abs(tracking.time[frames + span] - tracking.time[frames] - ROUTE_BEATS * BEAT_SECONDS) < 0.1
    ]
    frames = frames[
        (plays.possession[frames[:, None] + np.arange(span + 1)] == plays.possession[frames, None]).all(
            axis=1
        )
    ]
    frames = np.random.default_rng(0).permutation(frames)[:count]
    scenes, found = scenes_at(game, plays, frames), []
    seconds = (np.arange(1, span + 1) * BEAT_SECONDS / stride).round(2)
    for row, frame in enumerate(frames):
        side, turn = plays.possessions[["side", "turn"]].iloc[plays.possession[frame]]
        later = slice(frame + 1, frame + span + 1)
        players = court.turned(tracking.xy[later][:, [side, 1 - side]].reshape(-1, 10, 2), turn)
        ball = court.turned(tracking.ball[later], turn)
        points = {PLAYER_ROUTES[slot]: players[:, slot] for slot in range(5)} | {BALL: ball}
        play = {
            "format": FORMAT,
            "scene": msgspec.to_builtins(scenes.scene(row)),
            "seconds": float(seconds[-1]),
            "routes": {name: np.column_stack([seconds, each]).tolist() for name, each in points.items()},
        }
        found.append(
            (play, players[stride - 1 :: stride], ball[stride - 1 :: stride], plays.half_court[frame])
        )
    return found


def _simulated(plays: list[dict[str, Any]]) -> np.ndarray:
    """(plays, beats, 5) the defenders' spots."""
    files = (plays[first : first + _FILE_PLAYS] for first in range(0, len(plays), _FILE_PLAYS))
    return court.spots_of(
        np.array([each["defense"] for file in files for each in qball.simulate(file, runs=1)])
    )


def _shortened(play: dict[str, Any], seconds: float) -> dict[str, Any]:
    routes = {name: [at for at in route if at[0] <= seconds] for name, route in play["routes"].items()}
    return play | {"seconds": seconds, "routes": routes}


def _is_accepted(play: dict[str, Any]) -> bool:
    try:
        to_play(play)
    except InputError:
        return False
    return True


def compare(title: str, every_case: list[Case]) -> None:
    cases = [case for case in every_case if _is_accepted(case[0])]
    print(f"\n{title}: {len(every_case) - len(cases)} plays are refused, for jumps in the tracking")
    plays, players, ball, half_court = (list(each) for each in zip(*cases, strict=True))
    state = MovementState.of(Scenes.of([to_scene(play["scene"]) for play in plays]))
    routes = Routes(np.array(players), np.array(ball)[..., :2], np.zeros((len(plays), ROUTE_BEATS), int))
    real = court.spots_of(routes.players)
    defenses = {
        "constant velocity": constant_velocity(state, routes),
        "man-ball-rim rule": man_ball_rim_rule(state, routes),
        "qball simulate": _simulated(plays),
        "  with routes that end at 2.08 s": _simulated([_shortened(play, 2.08) for play in plays]),
    }
    for kind, rows in (("half court", np.array(half_court)), ("every frame", np.ones(len(plays), bool))):
        print(
            f"\n{f'{title}, {kind}: {rows.sum():,} plays':<36}  1.04 s  2.08 s  4.16 s  open by 10 ft (real)"
        )
        for name, every in defenses.items():
            spots, (attackers, defenders) = every[rows], np.split(real[rows, : every.shape[1]], 2, axis=-1)
            errors = np.abs(spots - defenders).mean(axis=(0, 2))
            feet = "".join(f"{errors[beat]:8.2f}" for beat in _QUOTED if beat < len(errors))
            shares = open_share(attackers, spots), open_share(attackers, defenders)
            print(f"{name:<36}{feet:<24}{shares[0]:10.1%} ({shares[1]:.1%})")


def _seconds(work: Callable[[], object], repeats: int) -> float:
    work()
    start = time.process_time()
    for _ in range(repeats):
        work()
    return (time.process_time() - start) / repeats


def speed(model: Model) -> None:
    game, plays = Library().load("demo")
    state = MovementState.of(scenes_at(game, plays, np.flatnonzero(plays.handler != NOBODY)[::5][:200]))
    free, noise = Routes.free(len(state)), np.random.default_rng(0).standard_normal((len(state), 10, NOISE))
    batch = _seconds(lambda: model.movement.step(state, free, noise=noise), 20)
    single = _seconds(lambda: model.movement.rollout(state[:1], Routes.free(1, 4)), 100)
    print(f"{len(state) / batch:,.0f} sampled steps a second; one 2 s rollout in {single * 1000:.1f} ms")


def main() -> None:
    model, library, role = load_model(), Library(), (sys.argv[1:] or ["test"])[0]
    speed(model)
    ids = [
        g.game_id
        for g in library.games()
        if not g.scripted and model.card.games.get(g.game_id, "test") == role
    ]
    if not ids:
        print(f"Skipped: the library has no {role} game. Import the real data first.")
    by_rate: dict[str, list[str]] = {}
    for game_id in ids:
        fine = frames_per_beat(library.load(game_id)[0].tracking) > 1
        by_rate.setdefault("25 Hz" if fine else "0.52 s", []).append(game_id)
    for title, games in by_rate.items():
        count = -(-_PLAYS // len(games))
        compare(
            title, [case for each in games for case in real_plays(*library.load(each, keyed=True), count)]
        )


if __name__ == "__main__":
    main()
