"""How long a playlist's video is at the least, known without opening a game or running a simulation."""

from collections.abc import Sequence
from functools import cache

import pandas as pd

from qball.analysis.playlists import located
from qball.edited_scene import EditedScene
from qball.library.bookmarks import Bookmark
from qball.library.markup import Instant, Markup
from qball.library.saved import Item
from qball.library.store import DEMO_GAME_ID, Library
from qball.readers.clocks import SPORTVU_FRAME_SECONDS

# As in `web/video/takes.js`.
PAUSE_SECONDS = 3.0  # how long a video holds at an entry's pause
END_SECONDS = 1.0  # and on its last frame
SCENE_SECONDS = 5.0


def least_seconds(library: Library, items: Sequence[Item], enough: float) -> float:
    """It stops counting beyond `enough`. A play that is no longer in the library counts for nothing."""

    @cache
    def places(game_id: str) -> dict[int, pd.Series]:
        own = [
            each for each in items if isinstance(each.content, Bookmark) and each.content.game_id == game_id
        ]
        return located(library, own)

    total = 0.0
    for item in items:
        content, markup = item.content, item.markup
        held = END_SECONDS + PAUSE_SECONDS * (markup.pause is not None)
        if isinstance(content, Bookmark):
            if (place := places(content.game_id).get(item.item_id)) is not None:
                total += held + _played(place, markup, _frame_seconds(library, content.game_id))
        else:
            total += SCENE_SECONDS if isinstance(content, EditedScene) and not content.played else held
        if total > enough:
            break
    return total


def _frame_seconds(library: Library, game_id: str) -> float:
    return SPORTVU_FRAME_SECONDS if game_id == DEMO_GAME_ID else library.info(game_id).frame_seconds


def _played(place: pd.Series, markup: Markup, frame_seconds: float) -> float:
    """The clock overstates a possession that has a gap in its tracking, and the frames one with dead time."""
    start = markup.start.clock if isinstance(markup.start, Instant) else place["start_clock"]
    end = markup.end.clock if isinstance(markup.end, Instant) else place["end_clock"]
    tracked = (place["end_frame"] - place["start_frame"]) * frame_seconds
    after = 0 if markup.end else (place["replay_end_frame"] - place["end_frame"]) * frame_seconds
    return max(float(min(start - end, tracked) + after), 0.0)
