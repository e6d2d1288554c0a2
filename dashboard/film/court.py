"""What Replay's court needs for film, and what it reports of it. The video itself never comes here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
import numpy as np
import streamlit as st

from dashboard import shell
from dashboard.film import sportscode
from dashboard.replay.panels import dialogs
from dashboard.replay.panels.playlists import queued_item_id
from dashboard.replay.state import Viewer
from qball.analysis.film.entries import Edit, edited, entry_on
from qball.analysis.film.sync import CORRECTS_SECONDS, Sync, Trust, mark_at, sync
from qball.analysis.replay import clip_of
from qball.analysis.replay.footage import replayed_frames
from qball.errors import InputError, QBallError
from qball.league import when
from qball.library.bookmarks import Bookmark
from qball.library.video_marks import MAX_VIDEO_SECONDS, SAME_LENGTH_SECONDS, VideoMark, VideoMarks


class _Request(msgspec.Struct, tag=str.lower, tag_field="film"):
    pass


class Change(_Request):
    item_id: int
    edit: Edit


class Watch(_Request):
    is_open: bool


class Mark(_Request):
    game_id: str
    revision: str
    frame: Annotated[int, msgspec.Meta(ge=0)]
    seconds: float
    length: Annotated[float, msgspec.Meta(ge=0, le=MAX_VIDEO_SECONDS)]


class Unmark(_Request):
    game_id: str
    moments: list[tuple[int, float]]


class Open(_Request):
    """The video has been moved to another possession."""

    game_id: str
    possession_id: int


class Export(_Request):
    game_id: str


@dataclass
class _Film:
    """One viewer's."""

    is_watching: bool = False
    problem: str = ""  # with his last request
    synced: tuple[object, Sync, list[list[float]]] | None = None  # what it is of, the sync, and its spans


def film_data(viewer: Viewer) -> dict[str, Any]:
    """The `FilmData` of `web/film/film.js`. Saved work that cannot be read does not stop the court."""
    film = _film()
    data: dict[str, Any] = {"entry": None, "video": None, "watching": film.is_watching}
    data |= {"can_change": shell.can_change_library(), "problem": film.problem}
    try:
        data["entry"] = _entry(viewer)
        data["video"] = _video(viewer, film) if film.is_watching else None
    except QBallError as error:
        data["problem"] = str(error)
    return data


def receiver(viewer: Viewer) -> Callable[[Any], None]:
    """For the court's reports: those about film are followed here, and the rest by the viewer."""
    film = _film()

    def receive(sent: Any) -> None:
        film.problem = ""
        if "film" not in sent:
            return viewer.receive(sent)
        try:
            _follow(msgspec.convert(sent, Change | Watch | Mark | Unmark | Open | Export), viewer, film)
        except (QBallError, msgspec.ValidationError) as error:
            film.problem = str(error)

    return receive


def _film() -> _Film:
    return st.session_state.setdefault("replay_film", _Film())


def _marks(game_id: str) -> VideoMarks:
    return VideoMarks(shell.library().folder, game_id, shell.require_change_rights)


def _follow(request: _Request, viewer: Viewer, film: _Film) -> None:
    match request:
        case Change(item_id, edit):
            _change(item_id, edit)
        case Watch(is_open):
            film.is_watching = is_open
        case Mark(game_id, revision, frame, seconds, length):
            game, _ = shell.open_game(game_id)
            if revision != shell.revision(game_id) or frame >= len(game.tracking):
                raise InputError("The game has been imported again meanwhile: mark the moment anew.")
            _marks(game_id).add(mark_at(game, frame, seconds, length), CORRECTS_SECONDS)
        case Unmark(game_id, moments):
            _marks(game_id).remove(moments)
        case Open(game_id, possession_id) if game_id == viewer.position.game.game_id:
            viewer.open_possession(possession_id)
            viewer.position.playing = False
        case Export(game_id):
            dialogs.ask(sportscode.events_dialog, game_id)


def _change(item_id: int, edit: Edit) -> None:
    """By the item alone, since the court may have moved on before this arrives."""
    work = shell.saved_work()
    item = work.item(item_id)
    if item and isinstance(item.content, Bookmark):
        game, plays = shell.open_game(item.content.game_id)
        if (possession_id := item.content.find(plays.possessions)) is not None:
            clip = clip_of(game, plays, possession_id)
            return work.change_markup(item_id, lambda markup: edited(markup, clip, edit))
    raise InputError("That play is no longer in the playlist, so the change is not saved.")


def _entry(viewer: Viewer) -> dict[str, Any] | None:
    position, item_id = viewer.position, queued_item_id(viewer)
    item = shell.saved_work().item(item_id) if item_id else None
    if not (item and isinstance(play := item.content, Bookmark) and play.game_id == position.clip.game_id):
        return None
    if play.find(position.plays.possessions) != position.clip.possession_id:
        return None
    return msgspec.to_builtins(entry_on(position.clip, play, item.note)) | {"item_id": item_id}


def _video(viewer: Viewer, film: _Film) -> dict[str, Any]:
    game, plays, clip = viewer.position.game, viewer.position.plays, viewer.position.clip
    marks = _marks(game.game_id).all()
    subject = (game.game_id, viewer.revision, marks)
    if not film.synced or film.synced[0] != subject:
        synced = sync(game, marks)
        placed = synced.placed
        times = (placed[replayed_frames(plays, each)] for each in range(len(plays.possessions)))
        spans = [
            [at, float(np.nanmin(own)), float(np.nanmax(own))]
            for at, own in enumerate(times)
            if np.isfinite(own).any()
        ]
        film.synced = (subject, synced, spans)
    _, synced, spans = film.synced
    trust = synced.trust[clip.frames]
    kinds, first_rows = np.unique(trust, return_index=True)
    return {
        "game_id": game.game_id,
        "revision": viewer.revision,
        "possession_id": clip.possession_id,
        "frames": clip.frames.tolist(),
        "seconds": _known(synced.placed[clip.frames]),
        "guesses": _known(synced.seconds[clip.frames]),
        "trust": [Trust(each).name.lower() for each in trust],
        "advice": {
            Trust(kind).name.lower(): synced.advice(Trust(kind), clip.period, clip.frames[row])
            for kind, row in zip(kinds, first_rows, strict=True)
        },
        "spans": spans,
        "has_wall_clock": synced.has_wall_clock,
        "length": max((mark.video_length for mark in marks), default=0),
        "same_length": SAME_LENGTH_SECONDS,
        "marks": [_listed(mark, mark in synced.lost) for mark in marks],
    }


def _listed(mark: VideoMark, is_lost: bool) -> dict[str, Any]:
    return vars(mark) | {"when": when(mark.period, mark.clock), "is_lost": is_lost}


def _known(seconds: np.ndarray) -> list[float | None]:
    return [None if np.isnan(each) else each for each in seconds.round(3).tolist()]
