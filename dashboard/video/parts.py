"""A playlist's item as a part of a video: the `Part` of `web/video/takes.js`."""

from functools import partial
from typing import Any

import msgspec

from dashboard import shell
from dashboard.court import payloads
from dashboard.draw import answers
from dashboard.draw.payloads import cast
from dashboard.replay.ghosts import ghosts_json
from dashboard.runs.queue import in_turn
from dashboard.runs.viewer import possible
from dashboard.what_if.cache import everyone
from qball.analysis.edits import ten_of
from qball.analysis.film.entries import entry_on, entry_title
from qball.analysis.playlists import located
from qball.analysis.react import shown
from qball.analysis.replay import Clip, clip_of, scene_numbers
from qball.analysis.runs import play_out_choice
from qball.analysis.runs.clips import STAND_INS
from qball.drawing import SavedDrawing
from qball.edited_scene import EditedScene, RunChoice
from qball.errors import InputError
from qball.figures.tokens import kits, people
from qball.library.bookmarks import Bookmark
from qball.library.saved import Item


def part_json(item: Item) -> str:
    """An item that cannot be played says so, and the video goes on without it."""
    content = item.content
    if isinstance(content, Bookmark):
        part = {"note": item.note} | _possession(item, content)
    else:
        part = {"note": "\n".join(filter(None, (content.note, item.note)))}
        if isinstance(content, SavedDrawing):
            part |= _drawn(content)
        else:
            part |= _run(content, content.played) if content.played else _scene(content)
    return msgspec.json.encode(part).decode()


def _possession(item: Item, play: Bookmark) -> dict[str, Any]:
    place = located(shell.library(), [item]).get(item.item_id)
    if place is None:
        return {"kind": "missing", "title": entry_title(play), "why": "it is no longer in the library"}
    clip = clip_of(*shell.open_game(play.game_id), int(place["possession_id"]))
    entry = entry_on(clip, play, item.note)
    part = _clip(clip) | {"entry": entry}
    if entry.ghosts is not None:
        json = in_turn(partial(ghosts_json, clip, True, entry.ghosts))
        part["ghosts"] = {"clock": entry.ghosts, "json": json}
    return part


def _run(saved: EditedScene, choice: RunChoice) -> dict[str, Any]:
    model, players = shell.model(), everyone()
    scene = shown(model, saved)
    choice = possible(scene, choice)
    played = in_turn(lambda pause: play_out_choice(model, scene, choice, players=players, pause=pause))
    return _clip(played.clip(choice.run)) | {"run_of": saved.title}


def _clip(clip: Clip) -> dict[str, Any]:
    model = shell.model()
    scores = model.score(clip.scenes) if len(clip.scenes) else None
    return {
        "kind": "clip",
        "clip": msgspec.Raw(payloads.clip_json(clip, model.card.seen | frozenset(STAND_INS))),
        "scores": msgspec.Raw(payloads.scores_json(clip, scores, model.card.no_skill)),
    }


def _drawn(saved: SavedDrawing) -> dict[str, Any]:
    try:
        answer = msgspec.json.decode(answers.answer_json(saved.drawing, compare=False))
    except InputError as error:
        return {"kind": "missing", "title": saved.drawing.title, "why": str(error).rstrip(".")}
    [column] = answer["columns"]
    part = {"kind": "drawn", "column": column, "ending": "drawn", "cautions": answer["cautions"]}
    return cast(saved.drawing) | part


def _scene(saved: EditedScene) -> dict[str, Any]:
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
        "numbers": numbers,
        "before": before if is_edited else None,
        "people": people(ids, everyone(), model.card.seen),
        "kits": kits(scene.offense_team_id, scene.defense_team_id),
    }
