"""A short game with stoppages, and a video that shows its own time."""

from dataclasses import replace

import av
import numpy as np

import qball
from qball.library.store import Library
from tests import files

STOPPAGE = 20.0  # seconds between two plays, beyond those on the game clock
RATE, BITS, BAR = 25, 16, 8  # a video's frame shows its number, as bars so many pixels wide


def stopping_game(frame_seconds=0.04):
    game = files.sample_game(4, frame_seconds)
    time = game.tracking.time + STOPPAGE * game.tracking.stretch
    return replace(game, tracking=replace(game.tracking, time=time))


def imported(folder, layout=files.raw_json, frame_seconds=0.04):
    """Import it into the library in `folder`, in place of any earlier copy."""
    game, library = stopping_game(frame_seconds), Library(folder)
    if library.has(game.game_id):
        library.remove(game.game_id)
    name = "game.json" if layout is files.raw_json else "game.csv"
    source = folder.with_name("source")
    qball.import_games(
        [files.saved(source, name, layout(game)), files.saved(source, "log.csv", files.v2_csv(game))],
        library=folder,
    )
    return library.load(game.game_id, keyed=True)


def write_video(path, seconds):
    with av.open(str(path), "w") as container:
        options = {"deadline": "realtime", "g": "25"}
        stream = container.add_stream("libvpx", RATE, options, width=BITS * BAR, height=16)
        for number in range(round(seconds * RATE)):
            bars = np.repeat(255 * (number >> np.arange(BITS) & 1), BAR).astype(np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.tile(bars, (16, 1)), "gray")))
        container.mux(stream.encode())
    return path


# JavaScript that reads the time off a video's picture; null while it is between two.
SHOWN_TIME = f"""video => {{
    if (video.seeking || video.readyState < 2) return null;
    const pen = new OffscreenCanvas(video.videoWidth, video.videoHeight).getContext("2d");
    pen.drawImage(video, 0, 0);
    const isLit = (bit) => pen.getImageData((bit + 0.5) * {BAR}, 8, 1, 1).data[0] > 127;
    return Array.from({{ length: {BITS} }}, (_, bit) => isLit(bit) << bit).reduce((a, b) => a + b) / {RATE};
}}"""
