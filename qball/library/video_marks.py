"""Where moments of a game are in the user's own video of it. The video itself is never stored."""

from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass
from pathlib import Path

from qball.errors import InputError
from qball.library.database import FILE_NAME, transaction

MAX_MARKS = 500  # for one game, which has about 150 stoppages
MAX_VIDEO_SECONDS = 24 * 3600
SAME_LENGTH_SECONDS = 1.0  # two copies of one video differ by less


@dataclass(frozen=True)
class VideoMark:
    """The running game clock passes `clock` at `seconds` into the video."""

    period: int
    clock: float
    seconds: float
    video_length: float = 0.0  # in seconds, to tell when another video is opened; 0 if not known


class VideoMarks:
    """One game's marks. They name no frame, so they hold when it is imported again."""

    def __init__(
        self, library_folder: Path, game_id: str, before_change: Callable[[], None] = lambda: None
    ) -> None:
        self._path, self._game_id, self._before_change = library_folder / FILE_NAME, game_id, before_change

    def all(self) -> tuple[VideoMark, ...]:
        """In order of play."""
        with transaction(self._path) as database:
            rows = database.execute(
                "SELECT period, clock, seconds, video_length FROM video_marks WHERE game_id = ? "
                "ORDER BY period, clock DESC",
                (self._game_id,),
            )
            return tuple(VideoMark(*row) for row in rows)

    def add(self, mark: VideoMark, within: float = 0.0) -> None:
        """It takes the place of any mark `within` so many seconds of it on the game clock."""
        self._before_change()
        with transaction(self._path, writing=True) as database:
            database.execute(
                "DELETE FROM video_marks WHERE game_id = ? AND period = ? AND abs(clock - ?) <= ?",
                (self._game_id, mark.period, mark.clock, within),
            )
            count, length = database.execute(
                "SELECT count(*), max(video_length) FROM video_marks WHERE game_id = ?", (self._game_id,)
            ).fetchone()
            if count >= MAX_MARKS:
                raise InputError(f"A game holds at most {MAX_MARKS} marks: remove some first.")
            if length and mark.video_length and abs(length - mark.video_length) > SAME_LENGTH_SECONDS:
                raise InputError(
                    "This game's marks were made on a video of another length: remove them first."
                )
            database.execute(
                "INSERT INTO video_marks VALUES (?, ?, ?, ?, ?)", (self._game_id, *astuple(mark))
            )

    def remove(self, moments: Iterable[tuple[int, float]]) -> None:
        """The marks at these periods and clocks."""
        self._before_change()
        with transaction(self._path, writing=True) as database:
            database.executemany(
                "DELETE FROM video_marks WHERE game_id = ? AND period = ? AND clock = ?",
                [(self._game_id, *moment) for moment in moments],
            )
