"""The parts of the video of a playlist or a drawn play. Each is a `Part` of `web/video/takes.js`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

import msgspec

from dashboard import shell
from dashboard.court import payloads
from dashboard.draw.payloads import answer_json, cast
from dashboard.people import everyone
from dashboard.replay.ghosts import ghosts_json
from dashboard.runs.queue import in_turn
from dashboard.runs.viewer import possible
from qball.analysis.drawing.answers import answer
from qball.analysis.edits import ten_of
from qball.analysis.film.entries import entry_on, entry_title
from qball.analysis.playlists import located
from qball.analysis.react import shown
from qball.analysis.replay import Clip, clip_of, scene_numbers
from qball.analysis.runs import play_out_choice
from qball.analysis.runs.clips import STAND_INS, run_clip
from qball.drawing import Drawing
from qball.edited_scene import EditedScene, RunChoice
from qball.errors import InputError
from qball.figures.tokens import kits, people
from qball.library.bookmarks import Bookmark
from qball.library.saved import Item

Part = dict[str, Any]


class DrawnPlay(msgspec.Struct, forbid_unknown_fields=True):
    drawing: Drawing
    compare: bool = False
    ending: Literal["drawn", "read"] = "drawn"


Asked = Annotated[int, msgspec.Meta(ge=0, lt=2**53)] | DrawnPlay  # a playlist, by its id


def makers(asked: int | DrawnPlay) -> list[Callable[[], Part]]:
    """One for each part, so that a playlist is sent an item at a time."""
    if isinstance(asked, DrawnPlay):
        return [part.copy for part in _drawn(asked)]
    return [partial(_item, item) for item in shell.saved_work().items(asked)]


def _item(item: Item) -> Part:
    """One that cannot be played says so, and the video goes on without it."""
    content = item.content
    if isinstance(content, Bookmark):
        return {"note": item.note} | _possession(item, content)
    noted = {"note": "\n".join(filter(None, (content.note, item.note)))}
    if isinstance(content, EditedScene):
        return noted | (_run(content, content.played) if content.played else _scene(content))
    try:
        return noted | _drawn(DrawnPlay(content.drawing))[0]
    except InputError as error:
        return {"kind": "missing", "title": content.drawing.title, "why": str(error).rstrip(".")}


def _possession(item: Item, play: Bookmark) -> Part:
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


def _run(saved: EditedScene, choice: RunChoice) -> Part:
    model, players = shell.model(), everyone()
    scene = shown(model, saved)
    choice = possible(scene, choice)
    played = in_turn(lambda pause: play_out_choice(model, scene, choice, players=players, pause=pause))
    return _clip(played.clip(choice.run)) | {"run_of": saved.title}


def _clip(clip: Clip) -> Part:
    model = shell.model()
    scores = model.score(clip.scenes) if len(clip.scenes) else None
    return {
        "kind": "clip",
        "clip": msgspec.Raw(payloads.clip_json(clip, model.card.seen | frozenset(STAND_INS))),
        "scores": msgspec.Raw(payloads.scores_json(clip, scores, model.card.no_skill)),
    }


def _drawn(asked: DrawnPlay) -> list[Part]:
    """For each defense, the run that Draw shows, and its clip for the curve."""
    model, shared, parts = shell.model(), cast(asked.drawing), []
    answered = in_turn(lambda pause: answer(model, asked.drawing, asked.compare, pause=pause))
    worded = msgspec.json.decode(answer_json(model, answered, shared["people"]))
    shared |= {"kind": "drawn", "ending": asked.ending, "cautions": worded["cautions"]}
    for defense, column in zip(answered.defenses, worded["columns"], strict=True):
        outcome = defense.best if asked.ending == "read" else defense.drawn
        clip = run_clip(model, outcome.play, outcome.runs, outcome.typical, everyone())
        parts.append(_clip(clip) | shared | {"column": column})
    return parts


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
        "numbers": numbers,
        "before": before if is_edited else None,
        "people": people(ids, everyone(), model.card.seen),
        "kits": kits(scene.offense_team_id, scene.defense_team_id),
    }
