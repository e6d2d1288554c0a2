"""The parts of the video of a playlist or a drawn play. Each is a `Part` of `web/video/takes.js`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

import msgspec

from dashboard import shell
from dashboard.court import payloads
from dashboard.draw.watch import DrawnRun, typical_runs
from dashboard.people import everyone
from dashboard.replay.ghosts import ghosts_json
from dashboard.runs.queue import in_turn
from dashboard.video.frames import LONGEST_SECONDS
from qball.analysis.edits import ten_of
from qball.analysis.film.entries import entry_on, entry_title
from qball.analysis.film.lengths import least_seconds
from qball.analysis.film.simulated import saved_run_clip
from qball.analysis.playlists import located
from qball.analysis.react import shown
from qball.analysis.replay import Clip, clip_of, scene_numbers
from qball.analysis.runs.clips import STAND_INS, cast_of
from qball.drawing import Drawing, SavedDrawing
from qball.edited_scene import EditedScene
from qball.errors import InputError, LibraryError
from qball.figures.tokens import kits, people
from qball.library.bookmarks import Bookmark
from qball.library.saved import Content, Item

Part = dict[str, Any]


class DrawnPlay(msgspec.Struct, forbid_unknown_fields=True):
    drawing: Drawing
    compare: bool = False
    ending: Literal["drawn", "read"] = "drawn"


Asked = Annotated[int, msgspec.Meta(ge=0, lt=2**53)] | DrawnPlay  # a playlist, by its id


def makers(asked: int | DrawnPlay) -> tuple[float, list[Callable[[], Part]]]:
    """Its least length in seconds, and a maker for each part, to send a playlist an item at a time."""
    if isinstance(asked, DrawnPlay):
        return 0, [partial(_drawn, run) for run in typical_runs(asked.drawing, asked.compare, asked.ending)]
    items, longest = shell.saved_work().items(asked), LONGEST_SECONDS["mp4"]
    if (seconds := least_seconds(shell.library(), items, longest)) > longest:
        raise InputError(
            f"A video is at most {longest // 60} minutes, and this playlist is longer. "
            "Split it, or shorten its plays."
        )
    return seconds, [partial(_item, item) for item in items]


def _item(item: Item) -> Part:
    """One that cannot be played says so, and the video goes on without it."""
    content = item.content
    try:
        if isinstance(content, Bookmark):
            return _possession(item, content)
        if isinstance(content, SavedDrawing):
            [run] = typical_runs(content.drawing)
            return _drawn(run) | {"entry": entry_on(run.clip, item)}
        if content.played is None:
            return _scene(content) | {"entry": entry_on(None, item)}
        clip = in_turn(partial(saved_run_clip, shell.model(), content, content.played, everyone()))
        return _clip(clip) | {"run_of": content.title, "entry": entry_on(clip, item)}
    except (InputError, LibraryError) as error:
        return {"kind": "missing", "title": _title(content), "why": str(error).rstrip(".")}


def _title(content: Content) -> str:
    if isinstance(content, Bookmark):
        return entry_title(content)
    return content.drawing.title if isinstance(content, SavedDrawing) else content.title


def _possession(item: Item, play: Bookmark) -> Part:
    place = located(shell.library(), [item]).get(item.item_id)
    if place is None:
        raise LibraryError("it is no longer in the library")
    clip = clip_of(*shell.open_game(play.game_id), int(place["possession_id"]))
    entry = entry_on(clip, item)
    part = _clip(clip) | {"entry": entry}
    if entry.ghosts is not None:
        json = in_turn(partial(ghosts_json, clip, True, entry.ghosts))
        part["ghosts"] = {"clock": entry.ghosts, "json": json}
    return part


def _clip(clip: Clip) -> Part:
    model = shell.model()
    scores = model.score(clip.scenes) if len(clip.scenes) else None
    return {
        "kind": "clip",
        "clip": msgspec.Raw(payloads.clip_json(clip, model.card.seen | frozenset(STAND_INS))),
        "scores": msgspec.Raw(payloads.scores_json(clip, scores, model.card.no_skill)),
    }


def _drawn(run: DrawnRun) -> Part:
    return run.data | {"kind": "drawn"} | {name: msgspec.Raw(run.data[name]) for name in ("clip", "scores")}


def _scene(saved: EditedScene) -> Part:
    model = shell.model()
    scene = shown(model, saved)
    numbers, before = scene_numbers(model, [scene, saved.original], True)
    ids = [player.player_id or 0 for player in ten_of(scene)]
    is_edited = saved.edited != saved.original
    badges = ["Scripted scene" if saved.scripted else "Saved scene", "Edited" * is_edited]
    return {
        "kind": "scene",
        "title": saved.title,
        "badges": [*badges, "Simulated defense" * (scene != saved.edited)],
        "scene": scene,
        "original": saved.original,
        "ids": cast_of(scene, {}).ids,
        "numbers": numbers,
        "before": before if is_edited else None,
        "people": people(ids, everyone(), model.card.seen),
        "kits": kits(scene.offense_team_id, scene.defense_team_id),
    }
