"""Pair tracking with play-by-play where one of them has no game id. They are matched by their shots."""

from collections.abc import Iterable
from typing import TypeVar

from qball.errors import InputError
from qball.game import Game
from qball.library.store import Library
from qball.readers.pairing import NO_GAME_ID, PlayByPlayFinder, with_play_by_play
from qball.readers.play_by_play import PlayByPlay

_ENOUGH_SHOTS, _MOST_UNMATCHED_SHARE = 8, 0.5  # of a game's own log, a few in a hundred go unmatched

_Candidate = TypeVar("_Candidate")


def with_own_log(game: Game, log: PlayByPlay) -> Game:
    """As `with_play_by_play`, but refusing the log of another meeting of the two teams."""
    joined = with_play_by_play(game, log)
    if not (log.game_id and game.game_id):
        unmatched, tracked = _shot_counts(joined)
        if tracked >= _ENOUGH_SHOTS and unmatched > _MOST_UNMATCHED_SHARE * tracked:
            lacking = "tracking" if log.game_id else "play-by-play"
            raise InputError(
                f"The {lacking} with no game id is not of game {joined.game_id}: "
                f"{unmatched} of the {tracked} shots logged in tracked play are not in the tracking."
            )
    return joined


def identified(game: Game, finder: PlayByPlayFinder) -> Game:
    """Give tracking with no id the id of the play-by-play that came with it."""
    logs = list(finder.between_teams(game))
    log = logs[0] if len(logs) == 1 else _only_fit((log, with_play_by_play(game, log)) for log in logs)
    if log is None:
        raise InputError(NO_GAME_ID)
    return with_own_log(game, log)


def game_of_log(library: Library, log: PlayByPlay, imported: Iterable[str]) -> str | None:
    """The stored game of a log with no id. If just one was `imported` with it, no shots are compared."""
    meetings = [
        info.game_id for info in library.games() if log.team_ids <= {team.team_id for team in info.teams}
    ]
    given = set(meetings) & set(imported)
    if len(given) == 1:
        return given.pop()
    return _only_fit((game_id, with_play_by_play(library.load(game_id)[0], log)) for game_id in meetings)


def _only_fit(candidates: Iterable[tuple[_Candidate, Game]]) -> _Candidate | None:
    """The one candidate whose game shows most of its logged shots."""
    counts = [(candidate, *_shot_counts(game)) for candidate, game in candidates]
    fits = [
        candidate
        for candidate, unmatched, tracked in counts
        if tracked >= _ENOUGH_SHOTS and unmatched <= _MOST_UNMATCHED_SHARE * tracked
    ]
    return fits[0] if len(fits) == 1 else None


def _shot_counts(game: Game) -> tuple[int, int]:
    """How many of the shots logged in tracked play are not in the tracking, and of how many."""
    from qball.plays.label import label_game  # it needs pandas, which loads while the first file unpacks

    report = label_game(game).report
    return int(report["shots_unmatched"]), int(report["shots_covered"])
