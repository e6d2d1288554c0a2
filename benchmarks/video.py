"""A video of a possession, beside Matplotlib's animation through ffmpeg: `python -m benchmarks.video`.

Ours is timed from the click to the saved file. The alternative is how the popular SportVU viewers do it:
patches and annotations on a picture of the court, moved by `FuncAnimation`, and saved by its ffmpeg writer.
It has the same size and frame rate, but draws no lines, curve or captions.
"""

import shutil
import tempfile
import time
from pathlib import Path

import av
import numpy as np
import psutil
from matplotlib.animation import FFMpegWriter, FuncAnimation
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from playwright.sync_api import Page, expect, sync_playwright

import qball
from benchmarks.common import real_data
from qball import court
from qball.analysis.replay import Clip, clip_of
from qball.library.bookmarks import Bookmark
from qball.library.saved import SavedWork
from qball.library.store import Library
from tests.browser.driving import LAPTOP, chromium_path, running_app, settled
from tests.browser.videos import open_dialog, save_video

FILE, GAME = "11.19.2015.GSW.at.LAC.7z", "0021500177"
POSSESSION, PLAYLIST = 20, range(20, 26)
PATIENCE_MS = 600_000


def court_picture() -> np.ndarray:
    """The viewers ship one as a PNG, of about this size."""
    figure = Figure((9.4, 5), 100, facecolor="wheat")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, court.LENGTH), ylim=(0, court.WIDTH), frame_on=False)
    for x, y in (line.T for line in court.markings().values()):
        axes.plot(x, y, "k", court.LENGTH - x, y, "k")
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba())


def matplotlib_seconds(clip: Clip, path: Path) -> float:
    """For each frame."""
    picture, start = court_picture(), time.perf_counter()
    figure = Figure((19.2, 10.8), 100)
    axes = figure.add_subplot(xlim=(0, court.LENGTH), ylim=(0, court.WIDTH))
    axes.axis("off")
    axes.imshow(picture, extent=(0, court.LENGTH, 0, court.WIDTH), zorder=0)
    circles = [Circle((0, 0), 1.7, color=colour) for colour in ["navy"] * 5 + ["red"] * 5 + ["orange"]]
    for circle in circles:
        axes.add_patch(circle)
    jerseys = [axes.annotate(f"{slot}", (0, 0), color="w", ha="center", va="center") for slot in range(10)]
    clock = axes.annotate("", (court.LENGTH / 2, court.WIDTH - 4), ha="center")

    def move(row: int) -> list[Circle]:
        for circle, spot in zip(circles, [*clip.xy[row], clip.ball[row, :2]], strict=True):
            circle.center = spot
        for jersey, spot in zip(jerseys, clip.xy[row], strict=True):
            jersey.set_position(spot)
        clock.set_text(f"{clip.game_clock[row]:.1f}\n{clip.shot_clock[row]:.1f}")
        return circles

    FuncAnimation(figure, move, len(clip.frames)).save(path, FFMpegWriter(25))
    return (time.perf_counter() - start) / len(clip.frames)


def download(page: Page, name: str, folder: Path, *choices: str, button: str = "Download video") -> float:
    """Print a row, and return the seconds for each frame."""
    dialog, start = open_dialog(page, *choices, button=button), time.perf_counter()
    path = save_video(dialog, folder)
    seconds = time.perf_counter() - start
    with av.open(path) as file:
        frames, length = sum(packet.size > 0 for packet in file.demux()), (file.duration or 0) / av.time_base
    speed, megabytes = f"{length / seconds:.1f} times as fast as it plays", path.stat().st_size / 1e6
    print(f"{name}: {length:.1f} s of video in {seconds:.1f} s, {speed}; {megabytes:.1f} MB")
    return seconds / frames


def main() -> None:
    expect.set_options(timeout=PATIENCE_MS)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder, library = Path(scratch), Library(Path(scratch, "library"))
        data = real_data()
        qball.import_games(
            [data / "games" / FILE], play_by_play=data / "play_by_play", library=library.folder
        )
        possessions = library.table(GAME, "possessions")
        SavedWork(library.folder).add("Six", [Bookmark.of(GAME, possessions, each) for each in PLAYLIST])
        page = playwright.chromium.launch(executable_path=chromium_path()).new_page(viewport=LAPTOP)
        page.set_default_timeout(PATIENCE_MS)
        with running_app(library.folder) as app:
            for name, game_id, possession_id in (
                ("The demo", "demo", 0),
                ("A real possession", GAME, POSSESSION),
            ):
                clip = clip_of(*library.load(game_id), possession_id)
                clock = clip.game_clock[clip.result.row // 2]
                page.goto(f"{app.url}/?game={game_id}&period={clip.period}&clock={clock:.1f}&panel=Saved")
                settled(page.get_by_test_id("court"))
                ours = download(page, f"{name}, MP4", folder)
                if shutil.which("ffmpeg"):
                    theirs = matplotlib_seconds(clip, folder / "theirs.mp4")
                    print(f"  A frame: {ours * 1e3:.0f} ms against Matplotlib's {theirs * 1e3:.0f} ms")
                    print(f"  {theirs / ours:.1f} times faster")
                else:
                    print("  Matplotlib is skipped: it needs the ffmpeg program.")
                download(page, f"{name}, GIF", folder, "GIF")
            server = psutil.Process(app.pid)
            before = server.memory_info().rss
            download(page, "A playlist of six, MP4", folder, button="Download playlist as video")
            after = server.memory_info().rss
            print(f"  The server's memory: {before / 1e6:.0f} MB before, {after / 1e6:.0f} MB after")


if __name__ == "__main__":
    main()
