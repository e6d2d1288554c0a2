"""Where edited scenes come from: the presets, and the parameters of a link."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache

import msgspec
from msgspec.structs import replace

from qball.analysis import links
from qball.analysis.edits import ball_given, moved, ten_of
from qball.analysis.links import packed, unpacked
from qball.analysis.wording import full_name
from qball.edited_scene import EditedScene, RunChoice
from qball.errors import InputError, LibraryError
from qball.library.saved import SavedWork
from qball.paths import ASSETS
from qball.scene import LAGS, Scene, Scenes


class _Packed(msgspec.Struct, array_like=True, omit_defaults=True):
    original: Scene
    edited: Scene | None
    title: str
    taken: str | None
    scripted: bool
    doing: str = ""


@cache
def presets() -> dict[str, EditedScene]:
    """The scripted scenes of `assets/presets.toml`, by the names that links use."""
    listed = msgspec.toml.decode((ASSETS / "presets.toml").read_bytes())["presets"]
    return {
        name: EditedScene.of(msgspec.convert(preset.pop("scene"), Scene), scripted=True, **preset)
        for name, preset in listed.items()
    }


def note_of(scene: EditedScene) -> str:
    """The user's own note always. A preset's names its players, so it goes when one is swapped out."""
    were, are = ([player.player_id for player in ten_of(each)] for each in (scene.original, scene.edited))
    return "" if were != are and "preset" in to_query(scene) else scene.note


def to_query(scene: EditedScene) -> dict[str, str]:
    """The parameters of a What-if link, which opens the same scene on any computer."""
    return _scene_query(replace(scene, react=False)) | ({"react": "1"} if scene.react else {})


def run_query(choice: RunChoice | None) -> dict[str, str]:
    """The parameters that make a What-if link play its scene out."""
    return {"view": "play"} | links.to_query(choice) if choice else {}


def _scene_query(scene: EditedScene) -> dict[str, str]:
    if scene.saved_id is not None:
        return {"saved": f"{scene.saved_id}-{scene.saved_version}", "scene": to_link(scene)}
    for name, preset in presets().items():
        if replace(scene, edited=scene.original) == preset:
            return {"preset": name} | ({"scene": to_link(scene)} if scene.is_edited else {})
    return {"scene": to_link(scene)}


def from_query(query: Mapping[str, str], work: SavedWork | None = None) -> EditedScene | None:
    """The scene of a What-if link, or None where it names none.

    Beside `scene`, a `preset` or a `saved` scene only adds its note, and lets the owner save over his own.
    """
    scene = _named_scene(query, work)
    if scene and ("scene" in query or "react" in query):
        return replace(scene, react=query.get("react") in ("1", "true"))
    return scene


def _named_scene(query: Mapping[str, str], work: SavedWork | None) -> EditedScene | None:
    if "scene" not in query:
        return _source(query, work)
    linked = from_link(query["scene"])
    with suppress(InputError, LibraryError):
        if (source := _source(query, work)) and _is_source(source, linked, query.get("saved", "")):
            return (
                source if shortened(source.edited) == linked.edited else replace(source, edited=linked.edited)
            )
    return linked


def _source(query: Mapping[str, str], work: SavedWork | None) -> EditedScene | None:
    if "preset" in query:
        if query["preset"] not in presets():
            raise InputError("This link names a preset that does not exist.")
        return presets()[query["preset"]]
    if "saved" in query:
        saved_id = query["saved"].partition("-")[0]
        if not (work and saved_id.isdecimal() and len(saved_id) < 19):
            raise InputError("This link names a saved scene that does not exist.")
        return work.scene(int(saved_id))
    return None


def _is_source(source: EditedScene, linked: EditedScene, saved: str) -> bool:
    """Another library has another scene under the same id, so a link also says which version it means."""
    if version := saved.partition("-")[2]:
        return version == source.saved_version
    return (shortened(source.original), source.title) == (linked.original, linked.title)


def to_link(scene: EditedScene) -> str:
    """All of it but its note, as text that is safe in a URL. It needs no library to be opened."""
    edited = shortened(scene.edited) if scene.is_edited else None
    return packed(
        _Packed(shortened(scene.original), edited, scene.title, scene.taken, scene.scripted, scene.doing)
    )


def from_link(text: str) -> EditedScene:
    link = unpacked(text, _Packed, "scene")
    edited = link.edited or link.original
    return EditedScene(link.original, edited, link.title, link.taken, link.scripted, doing=link.doing)


def shortened(scene: Scene) -> Scene:
    """With any path that is finer than the models read cut down to what they do read."""
    paths = [*(player.path for player in ten_of(scene)), scene.ball.path if scene.ball else None]
    if all(len(path or ()) <= len(LAGS) for path in paths):
        return scene
    read = Scenes.of([scene]).scene(0)
    return replace(scene, offense=read.offense, defense=read.defense, ball=read.ball)


def edits_to_query(original: Scene, edited: Scene) -> dict[str, str]:
    """The `moved` and `ball` of a Replay link, which names its frame and so holds only the edits."""
    pairs = zip(ten_of(original), ten_of(edited), strict=True)
    moves = [f"{new.player_id}_{new.x:g}_{new.y:g}" for old, new in pairs if (old.x, old.y) != (new.x, new.y)]
    given = edited.ball is None  # a replayed frame always has its ball, until it changes hands
    return {"moved": "~".join(moves), "ball": f"{edited.offense[edited.handler].player_id}" * given}


def edits_from_query(scene: Scene, moves: str, ball: str) -> tuple[Scene, list[str]]:
    """`scene` with a Replay link's edits, and a sentence on each edit that cannot be made."""
    ids, problems = [f"{player.player_id}" for player in ten_of(scene)], []
    for player, _, spot in (move.partition("_") for move in moves.split("~") if move):
        if player not in ids:
            problems.append(f"The link moves {_name(player)}, who is not on the floor at this moment.")
            continue
        try:
            x, y = map(float, spot.split("_"))
            scene = moved(scene, ids.index(player), x, y)
        except (ValueError, InputError):
            problems.append(f"The link moves {_name(player)} to a spot that is not on the court.")
    if ball in ids[:5]:
        # A fresh catch even for the handler: the ball may have been given away and back.
        scene = replace(ball_given(scene, ids.index(ball)), held_seconds=0.0, ball=None)
    elif ball:
        problems.append(f"The link gives the ball to {_name(ball)}, who is not attacking at this moment.")
    return scene, problems


def _name(player_id: str) -> str:
    if not (player_id.isdecimal() and len(player_id) < 19):
        return f"“{player_id[:20]}”"
    return full_name(int(player_id), {})
