"""Placing a whole game on a video, and writing it as Sportscode XML.

    python -m benchmarks.film [LIBRARY]     # one that holds the whole shared games, to skip the import

The video is uncut, so the tracking's wall clock is its truth. The alternative is the usual way: one offset a
period, added to the game clock.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np

import qball
from benchmarks.common import real_data
from qball.analysis.film.sync import Trust, mark_at, sync
from qball.game import Game
from qball.library.bookmarks import Bookmark
from qball.library.saved import SavedWork
from qball.library.store import Library
from qball.library.video_marks import VideoMark, VideoMarks

GAME_ID = "0021500170"
COMMAND = [sys.executable, "-c", "from qball.cli import main; main()", "sportscode", GAME_ID]


def timed(name: str, work: Callable[[], object]) -> None:
    times = []
    for _ in range(3):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    print(f"{name}: {min(times):.3f} s of CPU")


def measure_flat_copy(game: Game) -> None:
    """Its first quarter as a coarse flat CSV, marked wherever the page asks, against the wall clock."""
    with tempfile.TemporaryDirectory() as folder:
        qball.import_games([real_data() / "quarters" / f"{game.game_id}.csv.xz"], library=folder)
        flat, plays = Library(folder).load(game.game_id)
    tracking, frames, marks = game.tracking, plays.events["frame"].to_numpy(), list[VideoMark]()
    running = np.flatnonzero((tracking.period == 1) & tracking.live)
    balls = np.linalg.norm(tracking.ball[running] - flat.tracking.ball[frames, None], axis=2)
    truth = tracking.time[running[balls.argmin(axis=1)]]  # of the same frame in the raw file
    for frame, seconds in zip(frames, truth, strict=True):
        if sync(flat, marks).trust[frame] < Trust.CUT:
            marks.append(mark_at(flat, frame, seconds))
    errors = abs(sync(flat, marks).placed[frames] - truth)
    print(
        f"A flat quarter asks for {len(marks)} marks. Of its {len(frames)} events, {(errors < 1).sum()} are "
        f"then within a second, and the worst is {errors.max():.1f} s out"
    )


def measure(library: Library) -> None:
    game, plays = library.load(GAME_ID, keyed=True)
    tracking, marks = game.tracking, VideoMarks(library.folder, GAME_ID)
    firsts = plays.possessions.groupby("period")["end_frame"].first().to_numpy()
    for frame in firsts:
        marks.add(mark_at(game, frame, tracking.time[frame]))
    saved, frames = marks.all(), plays.events["frame"].to_numpy()
    first = firsts[tracking.period[frames] - 1]
    by_clock = tracking.time[first] + tracking.game_clock[first] - tracking.game_clock[frames]
    near = np.mean(abs(by_clock - tracking.time[frames]) < 1)
    print(f"By the game clock and one mark a period, {near:.0%} of {len(frames)} events are within a second")
    measure_flat_copy(game)

    timed("Placing every frame, as the page does after each mark", lambda: sync(game, saved))
    export = partial(qball.sportscode, GAME_ID, library=library.folder)
    timed("The game's events as XML, by page or Python", export)
    for count in (10, len(plays.possessions)):
        entries = [Bookmark.of(GAME_ID, plays.possessions, each) for each in range(count)]
        SavedWork(library.folder).add(str(count), entries)
        timed(f"A playlist of {count} plays as XML", partial(export, playlist=str(count)))
    began = time.perf_counter()
    environment = os.environ | {"QBALL_LIBRARY": str(library.folder)}
    out = library.folder / "events.xml"
    subprocess.run([*COMMAND, "--out", out], env=environment, check=True, capture_output=True)
    print(f"`qball sportscode`, from start to end: {time.perf_counter() - began:.2f} s")


def main() -> None:
    warnings.simplefilter("ignore")  # that one mark cannot rule out a cut
    with tempfile.TemporaryDirectory() as folder:
        library = Library(folder)
        if sys.argv[1:]:
            library.path(GAME_ID).parent.mkdir(parents=True)
            shutil.copy(Library(sys.argv[1]).path(GAME_ID), library.path(GAME_ID))
        else:
            data = real_data()
            qball.import_games([data / "games" / "11.18.2015.POR.at.HOU.7z"], library=folder)
        measure(library)


if __name__ == "__main__":
    main()
