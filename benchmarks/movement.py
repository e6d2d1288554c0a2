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
from qball.game import NOBODY, Game, Plays
from qball.library.store import Library
from qball.models.bundle import load_model
from qball.models.model import Model
from qball.models.movement import NOISE, MovementState, Routes
from qball.plays.beat import frames_per_beat
from qball.plays.scenes import scenes_at
from qball.scene import BEAT_SECONDS, Scenes, to_scene
from qball.simulation.play import BALL, FORMAT, PLAYER_ROUTES
from qball.training.movement_evaluation import ROUTE_BEATS, constant_velocity, man_ball_rim_rule, open_share

_PLAYS = 1500  # at each frame rate
_QUOTED = [1, 3, 7]  # 1.04, 2.08 and 4.16 s


def real_plays(game: Game, plays: Plays, count: int) -> list[tuple[dict[str, Any], np.ndarray, np.ndarray]]:
    """Plays, each with the real players (ROUTE_BEATS, 10, 2) and ball (ROUTE_BEATS, 3) on the beat."""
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
        found.append((play, players[stride - 1 :: stride], ball[stride - 1 :: stride]))
    return found


def compare(title: str, cases: list[tuple[dict[str, Any], np.ndarray, np.ndarray]]) -> None:
    plays, players, ball = zip(*cases, strict=True)
    state = MovementState.of(Scenes.of([to_scene(play["scene"]) for play in plays]))
    routes = Routes(np.array(players), np.array(ball)[..., :2], np.zeros((len(plays), ROUTE_BEATS), int))
    real = court.spots_of(routes.players)
    answers = [
        answer
        for play in np.array_split(np.array(plays), 10)
        for answer in qball.simulate(list(play), runs=1)
    ]
    defenses = {
        "constant velocity": constant_velocity(state, routes),
        "man-ball-rim rule": man_ball_rim_rule(state, routes),
        "qball simulate": court.spots_of(np.array([answer["defense"] for answer in answers])),
    }
    print(f"\n{f'{title}: {len(plays):,} plays':<32}  1.04 s  2.08 s  4.16 s   open by 10 ft")
    for name, spots in defenses.items():
        feet = "".join(f"{each:8.2f}" for each in np.abs(spots - real[..., 5:]).mean(axis=(0, 2))[_QUOTED])
        print(f"{name:<32}{feet}{open_share(real[..., :5], spots):10.1%}")
    print(f"{'real':<56}{open_share(real[..., :5], real[..., 5:]):10.1%}")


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
