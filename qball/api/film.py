"""Film: a playlist's points and drawings, marks on the user's own video, and Sportscode XML."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path

import pandas as pd

from qball.analysis.film.sportscode import Timeline, events_timeline, playlist_timeline
from qball.analysis.film.sync import CORRECTS_SECONDS, mark_at_clock, sync
from qball.analysis.replay import clip_of
from qball.analysis.wording import counted
from qball.api.notebook import lookup
from qball.api.workspace import Workspace
from qball.drawing import SavedDrawing
from qball.edited_scene import EditedScene
from qball.errors import InputError, LibraryError
from qball.game import Player
from qball.league import clock_text
from qball.library.bookmarks import Bookmark
from qball.library.files import user_path, write_atomically
from qball.library.markup import Arrow, Circle, Instant, Markup, Point, Shapes, Spotlight
from qball.library.saved import Item, SavedWork
from qball.library.store import DEMO_GAME_ID, Library
from qball.library.video_marks import VideoMarks

Spot = tuple[float, float]
_Placed = tuple[Mapping[str, Point], Mapping[int, Player]]  # an item's points by name, and its players
_ORDER = "Start, pause and end must come in that order"


def mark_up(
    playlist: str,
    position: int,
    *,
    start: float | str | None = None,
    pause: float | str | None = None,
    end: float | str | None = None,
    arrows: Sequence[tuple[Spot, Spot]] = (),
    circles: Sequence[tuple[Spot, float]] = (),
    spotlights: Sequence[int | str] = (),
    library: str | Path | None = None,
    model: str | Path | None = None,
) -> None:
    """Give a playlist's item, counted from 1, these points and drawings in place of those that it has.

    Points are game clocks, such as "7:32.4", or for a simulated run or a drawn play seconds from its start.
    An arrow is its tail and head, and a circle its centre and radius, in feet with the attacked rim at
    (5.25, 25). A spotlight is a player's name or id.
    """
    workspace = Workspace.at(library, model)
    items = _items(workspace.library, playlist)
    if not 1 <= position <= len(items):
        raise InputError(f"“{playlist}” has {counted(len(items), 'item')}, so none at position {position}.")
    item = items[position - 1]
    given = {name: at for name, at in {"start": start, "pause": pause, "end": end}.items() if at is not None}
    if isinstance(item.content, Bookmark):
        points, ten = _on_possession(workspace.library, item.content, given)
    else:
        points, ten = _on_scene(workspace, item.content, given)
    shapes: Shapes = (
        *(Arrow(_spot(tail), _spot(head)) for tail, head in arrows),
        *(Circle(_spot(centre), float(radius)) for centre, radius in circles),
        *(Spotlight(lookup.player_key(who, ten, "on the floor")) for who in spotlights),
    )
    markup = Markup(points.get("start"), points.get("end"), points.get("pause"), tuple(dict.fromkeys(shapes)))
    SavedWork(workspace.library.folder).change_markup(item.item_id, lambda _: markup)


def _on_possession(library: Library, play: Bookmark, given: dict[str, float | str]) -> _Placed:
    game, plays = library.load(play.game_id, keyed=True)
    if (possession_id := play.find(plays.possessions)) is None:
        raise InputError(f"That play is no longer tracked in game {play.game_id}.")
    clip = clip_of(game, plays, possession_id)
    clocks = {name: lookup.clock_seconds(clock) for name, clock in given.items()}
    first, last = clip.game_clock.max(), clip.game_clock.min()
    if not all(a >= b for a, b in pairwise([first + 1, *clocks.values(), last - 1])):
        raise InputError(f"{_ORDER}, from {clock_text(first)} to {clock_text(last)}.")
    ten = {key: game.players[key] for key in set(clip.player_ids.ravel().tolist())}
    return {name: Instant(clock) for name, clock in clocks.items()}, ten


def _on_scene(
    workspace: Workspace, saved: EditedScene | SavedDrawing, given: dict[str, float | str]
) -> _Placed:
    """Only points need the play to be run, to know its length."""
    from qball.analysis.film.simulated import drawn_clip, saved_run_clip  # with the engine, which is slow
    from qball.analysis.runs.clips import cast_of

    players = workspace.players()
    ten = cast_of(saved.edited if isinstance(saved, EditedScene) else saved.drawing.scene, players).players
    if not given:
        return {}, ten
    if any(isinstance(at, str) for at in given.values()):
        raise InputError("Only a play of a game has a clock: give the seconds from its start, as numbers.")
    if isinstance(saved, SavedDrawing):
        clip = drawn_clip(workspace.model, saved.drawing, players)
    elif saved.played:
        clip = saved_run_clip(workspace.model, saved, saved.played, players)
    else:
        raise InputError("A saved scene is one moment: it takes drawings, but no start, pause or end.")
    seconds = {name: float(at) for name, at in given.items()}
    if not all(a <= b for a, b in pairwise([0, *seconds.values(), clip.seconds[-1] + 0.1])):
        raise InputError(f"{_ORDER}, from 0 to {clip.seconds[-1]:.1f} seconds.")
    return seconds, ten


def mark_video(
    game_id: str | int,
    period: int,
    clock: float | str,
    seconds: float | None,
    *,
    library: str | Path | None = None,
) -> None:
    """Save that the running game clock passes `clock`, such as "7:32.4", `seconds` into the video.

    With None for `seconds`, remove the mark at that clock.
    """
    games, left = Library(library), lookup.clock_seconds(clock)
    game, _ = games.load(lookup.game_id(game_id))
    marks = VideoMarks(games.folder, game.game_id)
    if seconds is None:
        near = [mark for mark in marks.all() if mark.period == period and abs(mark.clock - left) < 1]
        marks.remove((mark.period, mark.clock) for mark in near)
    else:
        marks.add(mark_at_clock(game, period, left, seconds), CORRECTS_SECONDS)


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
            f"Game {game_id} has no marks on a video. Open it in Replay, press My video, and mark a moment."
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


def _spot(given: Spot) -> Spot:
    x, y = given
    return float(x), float(y)
