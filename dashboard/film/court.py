"""What Replay's court needs for film, and what it reports of it. The video itself never comes here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
import numpy as np
import streamlit as st

from dashboard import shell
from dashboard.film import markup, sportscode
from dashboard.replay.panels import dialogs
from dashboard.replay.panels.playlists import queued_item_id
from dashboard.replay.state import Viewer
from qball.analysis.film.sync import CORRECTS_SECONDS, Sync, Trust, mark_at, sync
from qball.analysis.replay.footage import replayed_frames
from qball.errors import InputError, QBallError
from qball.league import when
from qball.library.bookmarks import Bookmark
from qball.library.video_marks import MAX_VIDEO_SECONDS, SAME_LENGTH_SECONDS, VideoMark, VideoMarks


class _Request(msgspec.Struct, tag=str.lower, tag_field="film"):
    pass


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
    synced: tuple[object, Sync, list[list[float]]] | None = None  # what it is of, the sync, and its spans


def film_data(viewer: Viewer) -> dict[str, Any]:
    """The `FilmData` of `web/film/film.js`. Saved work that cannot be read does not stop the court."""
    film = _film()
    try:
        data = markup.film_data(_item_id(viewer), viewer.position.clip)
        data["video"] = _video(viewer, film) if film.is_watching else None
    except QBallError as error:
        data = markup.film_data(0, None) | {"video": None, "problem": str(error)}
    return data | {"watching": film.is_watching}


def receiver(viewer: Viewer) -> Callable[[Any], None]:
    """For the court's reports: those about film are followed here, and the rest by the viewer."""
    film, kinds = _film(), Watch | Mark | Unmark | Open | Export
    return markup.receiver(viewer.receive, lambda sent: _follow(msgspec.convert(sent, kinds), viewer, film))


def _film() -> _Film:
    return st.session_state.setdefault("replay_film", _Film())


def _marks(game_id: str) -> VideoMarks:
    return VideoMarks(shell.library().folder, game_id, shell.require_change_rights)


def _follow(request: _Request, viewer: Viewer, film: _Film) -> None:
    match request:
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


def _item_id(viewer: Viewer) -> int:
    """Of the playlist's item that the court shows, or 0."""
    position, item_id = viewer.position, queued_item_id(viewer)
    item = shell.saved_work().item(item_id) if item_id else None
    if not (item and isinstance(play := item.content, Bookmark) and play.game_id == position.clip.game_id):
        return 0
    return item_id if play.find(position.plays.possessions) == position.clip.possession_id else 0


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
