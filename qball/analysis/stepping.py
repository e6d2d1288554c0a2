"""Slow work in short steps, so that whoever asked for it can hold it back or drop it."""

from collections.abc import Callable, Iterator

from qball.scene import Scenes

_STEP = 256  # scenes: about 20 ms of scoring, which is the longest that a drag must share the processor


def in_steps(scenes: Scenes, pause: Callable[[], None], size: int = _STEP) -> Iterator[Scenes]:
    """`pause` is called before each step, and may block or raise. No scenes make one empty step."""
    for start in range(0, max(len(scenes), 1), size):
        pause()
        yield scenes[start : start + size]
