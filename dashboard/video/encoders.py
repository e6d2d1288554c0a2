"""Frames to an H.264 MP4 or a GIF, with the FFmpeg libraries that PyAV's wheels carry.

Each takes the browser's messages one at a time, and holds only a few whole pictures.
"""

import zlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import (
    ColorPrimaries,
    ColorRange,
    Colorspace,
    ColorTrc,
    Interpolation,
    VideoReformatter,
)
from PIL import Image

from dashboard.video.frames import FRAME_RATES, Order, read_changes
from qball.errors import InputError

# Most of a frame is the last one's, so a fast preset costs little in size. A key frame comes every two
# seconds, for scrubbing, and the rate stays within what every player takes at 1080p (level 4).
X264 = {"preset": "superfast", "crf": "21", "g": "50", "bf": "0", "maxrate": "12M", "bufsize": "24M"}
ENCODER_THREADS = 2  # each holds pictures of its own
MAX_GIF_BYTES = 2**27  # of deflated messages, which wait for the palette
FLAT_COLOURS = 16  # the floor, the kits and the like, which the palette holds exactly
BLENDED_COLOURS = 80  # for edges and the scale of worth. More look no better, and make a larger file
PALETTE_SAMPLES = 2**17  # spread evenly over the frames


class Mp4:
    """As slide programs want it: 4:2:0, tagged limited-range BT.709, with its index at the front."""

    def __init__(self, order: Order, path: Path) -> None:
        self._order = order
        self._file = av.open(path, "w", "mp4", options={"movflags": "+faststart"})
        self._stream = self._file.add_stream("libx264", FRAME_RATES["mp4"], X264)
        codec = self._stream.codec_context
        codec.width, codec.height, codec.pix_fmt = order.width, order.height, "yuv420p"
        codec.colorspace, codec.color_range = Colorspace.ITU709, ColorRange.MPEG
        codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        codec.thread_count = ENCODER_THREADS
        self._picture = np.zeros((order.height, order.width), "<u4")
        self._converter = VideoReformatter()
        self._frame: av.VideoFrame | None = None
        self._count = 0

    def add(self, message: bytes) -> None:
        if self._frame is None or message:
            changes = read_changes(message, self._order)
            changes.paste(self._picture, changes.colours)
            self._frame = self._converter.reformat(
                av.VideoFrame.from_numpy_buffer(self._picture[..., None].view(np.uint8), "rgba"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                interpolation=Interpolation.AREA,
                threads=1,
            )
        self._frame.pts, self._count = self._count, self._count + 1
        self._file.mux(self._stream.encode(self._frame))

    def finish(self, pause: Callable[[], None]) -> None:
        self._file.mux(self._stream.encode(None))

    def close(self) -> None:
        self._file.close()


class Gif:
    """One palette for all of it, so that nothing flickers and each frame holds only what moved. It loops."""

    def __init__(self, order: Order, path: Path) -> None:
        self._order = order
        self._file = av.open(path, "w", "gif")
        self._messages: list[bytes] = []
        self._samples = [np.zeros(1, "<u4")]
        self._areas = Counter[int]()  # pixels of each frame's commonest colours

    def add(self, message: bytes) -> None:
        changes = read_changes(message, self._order)
        self._messages.append(zlib.compress(message, 1))
        if sum(map(len, self._messages)) > MAX_GIF_BYTES:
            raise InputError("This is too much for a GIF. Download it as an MP4.")
        self._samples.append(
            changes.colours[:: 1 + len(changes.colours) * self._order.frames // PALETTE_SAMPLES].copy()
        )
        colours, which = np.unique(changes.colours, return_inverse=True)
        areas = np.bincount(which, changes.lengths).astype(int)
        self._areas.update({int(colours[row]): int(areas[row]) for row in areas.argsort()[-FLAT_COLOURS:]})

    def finish(self, pause: Callable[[], None]) -> None:
        from scipy.cluster.vq import vq  # slow to import; Pillow's own matching shifts flat colours

        order, palette = self._order, self._palette()
        argb = np.zeros((256, 4), np.uint8)  # what is left transparent means "as in the frame before"
        argb[: len(palette)] = np.c_[np.full(len(palette), 255), palette]
        stream = self._file.add_stream("gif", FRAME_RATES["gif"])
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = order.width, order.height, "pal8"
        picture = np.zeros((order.height, order.width), np.uint8)
        for number, message in enumerate(self._messages):
            pause()
            changes = read_changes(zlib.decompress(message), order)
            colours, which = np.unique(changes.colours, return_inverse=True)
            if len(colours):
                changes.paste(picture, vq(_rgb(colours).astype(float), palette.astype(float))[0][which])
            frame = av.VideoFrame.from_ndarray((picture, argb), "pal8")
            frame.pts = number
            self._file.mux(stream.encode(frame))
        self._file.mux(stream.encode(None))

    def close(self) -> None:
        self._file.close()

    def _palette(self) -> np.ndarray:
        """(colours, 3)"""
        flat = np.array([colour for colour, _ in self._areas.most_common(FLAT_COLOURS)], "<u4")
        samples = Image.fromarray(_rgb(np.concatenate(self._samples))[None])
        blended = samples.quantize(BLENDED_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1).getpalette()
        return np.r_[_rgb(flat), np.reshape(blended or [], (-1, 3))]


def _rgb(colours: np.ndarray) -> np.ndarray:
    return colours[:, None].view(np.uint8)[:, :3]


ENCODERS: dict[str, type[Mp4 | Gif]] = {"mp4": Mp4, "gif": Gif}
