"""Edits of a scene, as the court makes them: each gives a new scene. Slots are 0 to 9, the offense first."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace as replace_arrays
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from qball.analysis.wording import full_name
from qball.court import xy_of
from qball.errors import InputError
from qball.game import Player
from qball.scene import Scene, SceneBall, ScenePlayer, Scenes, to_scene

_DECIMALS = 6  # drops the dust of adding floats, and nothing that a model could feel
SLOT_NAMES = tuple(f"{side}:{index}" for side in ("offense", "defense") for index in range(5))


def ten_of(scene: Scene) -> list[ScenePlayer]:
    return scene.offense + scene.defense


def spots_in(scene: Scene) -> np.ndarray:
    """(10,) complex."""
    return np.array([complex(player.x, player.y) for player in ten_of(scene)])


def moved(scene: Scene, slot: int, x: float, y: float) -> Scene:
    """He takes his path with him, and the ball if he has it."""
    player = ten_of(scene)[slot]
    right, down = float(x) - player.x, float(y) - player.y

    def shifted(x: float, y: float) -> tuple[float, float]:
        return round(x + right, _DECIMALS), round(y + down, _DECIMALS)

    def shift(mover: ScenePlayer | SceneBall) -> dict[str, Any]:
        path = mover.path and [(ago, *shifted(x, y), *z) for ago, x, y, *z in mover.path]
        return dict(zip(("x", "y", "path"), (*shifted(mover.x, mover.y), path), strict=True))

    return _changed(scene, slot, shift)


def steered(scene: Scene, slot: int, velocity: tuple[float, float] | None) -> Scene:
    """A straight path at `velocity`, in ft/s, replaces the one he had. None makes his motion unknown."""
    vx, vy = velocity or (None, None)
    return _changed(scene, slot, lambda _: {"vx": vx, "vy": vy, "path": None})


def ball_given(scene: Scene, slot: int) -> Scene:
    """A fresh catch, of a ball of which nothing else is known."""
    if slot == scene.handler:
        return scene
    return _checked(replace(scene, handler=slot, held_seconds=0.0, ball=None))


def swapped(scene: Scene, slot: int, player_id: int | None) -> Scene:
    """Another player in his place; None is league-average. One who is on the floor trades places."""
    ids = [player.player_id for player in ten_of(scene)]
    if player_id and player_id in ids:
        ids[ids.index(player_id)] = ids[slot]
    ids[slot] = player_id or None
    ten = [replace(player, player_id=new) for player, new in zip(ten_of(scene), ids, strict=True)]
    return _checked(replace(scene, offense=ten[:5], defense=ten[5:]))


def repeated_players(scene: Scene) -> list[int]:
    """The ids of those who are on the floor more than once, as a file may have them."""
    counts = Counter(player.player_id for player in ten_of(scene) if player.player_id)
    return [player_id for player_id, count in counts.items() if count > 1]


def refuse_repeated_players(scene: Scene, file_name: str, players: Mapping[int, Player]) -> None:
    if repeated := repeated_players(scene):
        who = f"{full_name(repeated[0], players)} (`player_id` {repeated[0]})"
        raise InputError(f"{file_name} has {who} on the floor twice. Give one of them another id, or none.")


def repeated_player_cautions(scene: Scene, players: Mapping[int, Player]) -> list[str]:
    """For a link or saved work, which opens as it is, so that nothing stored is lost."""
    names = (full_name(player_id, players) for player_id in repeated_players(scene))
    return [f"{name} is on the floor twice: swap one of them out." for name in names]


def with_clocks(scene: Scene, **seconds: float | None) -> Scene:
    """With another `shot_clock`, for which None is off, or `held_seconds`."""
    return _checked(replace(scene, **seconds))


def placed(scene: Scenes, spots: np.ndarray) -> Scenes:
    """A batch of one and (n, 10) complex spots -> n scenes in which everyone is `moved` to his spot."""
    many = scene[np.zeros(len(spots), np.int64)]
    shift = (xy_of(spots) - scene.players[:, 0]).astype(np.float32)
    many.ball[..., :2] += shift[:, scene.handler]
    return replace_arrays(many, players=many.players + shift[:, None])


def _changed(scene: Scene, slot: int, change: Callable[[ScenePlayer | SceneBall], dict[str, Any]]) -> Scene:
    ten, ball = ten_of(scene), scene.ball
    ten[slot] = replace(ten[slot], **change(ten[slot]))
    if ball is not None and slot == scene.handler:
        ball = replace(ball, **change(ball))
    return _checked(replace(scene, offense=ten[:5], defense=ten[5:], ball=ball))


def _checked(scene: Scene) -> Scene:
    """An edit may not make a scene that could not be saved and opened again."""
    return to_scene(msgspec.to_builtins(scene), "The edited scene")
