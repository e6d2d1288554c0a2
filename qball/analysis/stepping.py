"""Score scenes in short steps, so that the caller can pause or cancel the work."""

from collections.abc import Callable

from qball.scene import Scenes
from qball.scores import Scores

_STEP = 256  # scenes: about 20 ms of scoring, which is the longest that a drag should wait


def score_in_steps(
    score: Callable[[Scenes], Scores], scenes: Scenes, pause: Callable[[], None], size: int = _STEP
) -> Scores:
    """`pause` is called before each step, and may block or raise."""
    parts = []
    for start in range(0, max(len(scenes), 1), size):
        pause()
        parts.append(score(scenes[start : start + size]))
    return Scores.join(parts)
