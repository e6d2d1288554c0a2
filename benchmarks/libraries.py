"""The libraries of real games that the benchmarks of speed run on."""

import shutil
from itertools import cycle, islice
from pathlib import Path

import msgspec

import qball
from benchmarks.common import real_data
from qball.analysis.season.cache import ScoreCache
from qball.api.workspace import Workspace
from qball.library import stored
from qball.library.store import Library

SEASON_GAMES = 631


def imported(folder: Path, *paths: Path) -> Library:
    """A new library of these files, with their play-by-play and their scores."""
    qball.import_games(paths, real_data() / "play_by_play", library=folder)
    return scored(Library(folder))


def scored(library: Library) -> Library:
    workspace = Workspace(library)
    if workspace.season.waiting():
        workspace.scored_season()
    return library


def linked(source: Library, folder: Path) -> Library:
    """The same games and scores, with saved work of its own, so that a benchmark leaves none behind."""
    folder.mkdir()
    for name in ("games", "scores"):
        (folder / name).symlink_to((source.folder / name).resolve(), target_is_directory=True)
    return Library(folder)


def is_a_season(library: Library) -> bool:
    return len(library.games()) >= SEASON_GAMES


def season_of(source: Library, folder: Path) -> Library:
    """The scored `source` if it is a season. Otherwise copies of its whole games under new ids: 3.5 GB."""
    if is_a_season(source):
        return linked(source, folder)
    season = Library(folder)
    fingerprint = Workspace(source).card.fingerprint
    theirs, ours = ScoreCache(source.folder, fingerprint), ScoreCache(season.folder, fingerprint)
    ours.folder.mkdir(parents=True)
    whole = [info for info in source.games() if len(info.periods) >= 4]
    for number, info in enumerate(islice(cycle(whole), SEASON_GAMES), 1):
        copy = msgspec.structs.replace(info, game_id=f"00299{number:05d}", revision=f"{number:016x}")
        with stored.opened(source.path(info.game_id)) as (_, parts):
            content = {name: parts.read(name) for name in parts.namelist() if name != stored.INFO}
        stored.write(season.path(copy.game_id), copy, content)
        shutil.copy(theirs.path(info), ours.path(copy))
    return season
