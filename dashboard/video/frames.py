"""What the browser sends for a video: an order, then each frame as the pixels that differ from the last.

`web/video/upload.js` is the other side. Nothing is lost, as it would be in a JPEG, and it is far quicker to
make than a PNG.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Literal

import msgspec
import numpy as np

from qball.errors import InputError

FRAME_RATES = {"mp4": Fraction(25), "gif": Fraction(25, 2)}  # the tracking's own, and every other frame
LONGEST_SECONDS = {"mp4": 600, "gif": 30}
LENGTH_BITS = 11  # hold a row of 1920 pixels, and leave the 21 bits that number every pixel


class Order(msgspec.Struct, forbid_unknown_fields=True):
    format: Literal["mp4", "gif"]
    height: Literal[720, 1080]
    frames: Annotated[int, msgspec.Meta(ge=1)]

    def __post_init__(self) -> None:
        if self.frames > (seconds := LONGEST_SECONDS[self.format]) * FRAME_RATES[self.format]:
            raise ValueError(f"The longest {self.format.upper()} is {seconds} seconds")

    @property
    def width(self) -> int:
        return self.height * 16 // 9


@dataclass(frozen=True)
class Changes:
    """Runs of pixels of one colour, in reading order."""

    starts: np.ndarray
    lengths: np.ndarray
    colours: np.ndarray  # uint32, whose bytes are R, G, B and A

    def paste(self, picture: np.ndarray, values: np.ndarray) -> None:
        """Give each run's pixels of `picture` (height, width) its one of `values`."""
        before = self.lengths.cumsum() - self.lengths
        pixels = (self.starts - before).repeat(self.lengths) + np.arange(self.lengths.sum())
        picture.ravel()[pixels] = values.repeat(self.lengths)


def read_changes(message: bytes, order: Order) -> Changes:
    """`message` has two uint32 for each run: its first pixel above its length, then its colour."""
    pixels = order.width * order.height
    if len(message) % 8 == 0 and len(message) <= 8 * pixels:
        places, colours = np.frombuffer(message, "<u4").reshape(-1, 2).T
        starts, lengths = np.divmod(places.astype(np.int64), 2**LENGTH_BITS)
        if max(lengths.sum(), (starts + lengths).max(initial=0)) <= pixels:
            return Changes(starts, lengths, colours)
    raise InputError("The message is not a frame of this video.")
