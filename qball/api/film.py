"""The user's own video of a game: its marks, and Sportscode XML timed by them."""

from __future__ import annotations

import warnings
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from qball.analysis.film.sportscode import Timeline, events_timeline, playlist_timeline
from qball.analysis.film.sync import CORRECTS_SECONDS, frame_at, mark_at, sync
from qball.api.notebook import lookup
from qball.errors import InputError, LibraryError
from qball.library.bookmarks import Bookmark
from qball.library.files import user_path, write_atomically
from qball.library.saved import Item, SavedWork
from qball.library.store import DEMO_GAME_ID, Library
from qball.library.video_marks import VideoMarks


def mark_video(
    game_id: str | int, period: int, clock: float | str, seconds: float, *, library: str | Path | None = None
) -> None:
    """Save that the running game clock passes `clock`, such as "7:32.4", `seconds` into the video."""
    games = Library(library)
    game, _ = games.load(lookup.game_id(game_id))
    frame, early = frame_at(game, period, lookup.clock_seconds(clock))
    mark = mark_at(game, frame, max(seconds - early, min(seconds, 0)))
    VideoMarks(games.folder, game.game_id).add(mark, CORRECTS_SECONDS)


def video_marks(game_id: str | int, *, library: str | Path | None = None) -> pd.DataFrame:
    """A game's marks, in order of play: `period`, `clock`, and `seconds` into the video."""
    marks = VideoMarks(Library(library).folder, lookup.game_id(game_id)).all()
    return pd.DataFrame(map(asdict, marks), columns=["period", "clock", "seconds"])


def sportscode(
    game_id: str | int | None = None,
    out: str | Path | None = None,
    *,
    playlist: str | None = None,
    library: str | Path | None = None,
) -> str:
    """A game's events, or a playlist's plays, as Sportscode XML; also written to `out` (.xml) if given.

    A file is timed on one video, so a playlist of several games also needs `game_id`. What the marks cannot
    place is left out, with a warning.
    """
    timeline = written(Library(library), game_id, playlist, out)
    for caution in timeline.cautions():
        warnings.warn(caution, stacklevel=2)
    return timeline.xml().decode()


def written(
    library: Library, game_id: str | int | None, playlist: str | None, out: str | Path | None
) -> Timeline:
    """What `sportscode` writes. An empty timeline is an error, which says why."""
    if out is not None and user_path(out).suffix.lower() != ".xml":
        raise InputError(f"{user_path(out).name}: the name must end in .xml.")
    items = [] if playlist is None else _items(library, playlist)
    game_id = _only_game(items, playlist) if game_id is None else lookup.game_id(game_id)
    if not library.has(game_id) and game_id != DEMO_GAME_ID:
        raise LibraryError(f"Game {game_id} is not in this library.")
    marks = VideoMarks(library.folder, game_id).all()
    if not marks:
        raise InputError(
            f"Game {game_id} has no marks on a video. Open it in Replay, press Video, and mark a moment."
        )
    game, plays = library.load(game_id, keyed=True)
    if playlist is None:
        timeline = events_timeline(game, plays, sync(game, marks))
    else:
        timeline = playlist_timeline(game, plays, sync(game, marks), playlist, items)
    if not timeline.placed:
        raise InputError(" ".join(["There is nothing to write.", *timeline.cautions()]))
    if out is not None:
        write_atomically(user_path(out), timeline.xml())
    return timeline


def _items(library: Library, name: str) -> list[Item]:
    work = SavedWork(library.folder)
    playlists = {each.name: each.playlist_id for each in work.playlists()}
    if not playlists:
        raise InputError("This library has no playlists.")
    lookup.check("playlist", name, list(playlists))
    return work.items(playlists[name])


def _only_game(items: list[Item], playlist: str | None) -> str:
    game_ids = sorted({item.content.game_id for item in items if isinstance(item.content, Bookmark)})
    if playlist is None:
        raise InputError("Name a game, or a playlist.")
    if not game_ids:
        raise InputError(f"“{playlist}” holds no play of a game.")
    if len(game_ids) > 1:
        raise InputError(
            f"A file is timed on one video, so name one game of “{playlist}”: {', '.join(game_ids)}."
        )
    return game_ids[0]
