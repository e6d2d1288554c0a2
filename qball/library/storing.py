"""Store one game, or its play-by-play, merging it with what the library already has."""

from dataclasses import replace

from qball.errors import LibraryError
from qball.game import Game
from qball.library.copies import combined, joined_play_by_play
from qball.library.identifying import with_own_log
from qball.library.outcomes import Outcome, Status
from qball.library.store import GameInfo, Library
from qball.readers.play_by_play import PlayByPlay


def store_game(library: Library, game: Game) -> Outcome:
    """Add a game that has been read, or combine it with the stored copy."""
    poorer = False

    def change(old: Game | None) -> Game:
        nonlocal poorer
        best, poorer = (game, False) if old is None else combined(old, game)
        return best

    before, after = library.update(game.game_id, change)
    if poorer:
        return _kept_stored_copy(before, after, "tracking is finer or fuller")
    return _outcome(before, after)


def add_play_by_play(library: Library, game_id: str, log: PlayByPlay) -> Outcome:
    """Give a stored game its play-by-play, or another part of it, and label it again."""
    shorter = False

    def change(old: Game | None) -> Game:
        nonlocal shorter
        if old is None:
            raise LibraryError(f"Game {game_id} is missing or damaged: import its tracking first.")
        new = with_own_log(old, log)
        table = joined_play_by_play(old, new)
        shorter = table is old.play_by_play and table is not None and len(log.table) < len(table)
        return replace(new, play_by_play=table)

    before, after = library.update(game_id, change)
    if shorter:
        return _kept_stored_copy(before, after, "play-by-play is longer")
    return _outcome(before, after)


def _outcome(before: GameInfo | None, after: GameInfo) -> Outcome:
    status: Status = "imported" if before is None else "unchanged" if before == after else "updated"
    found = f"{after.tracked_seconds / 60:.1f} minutes tracked, {after.possessions} possessions"
    lacking = "" if after.has_play_by_play else "; no play-by-play, so results are unknown"
    return Outcome(status, f"{after.game_id} {after.title}: {found}{lacking}.", after.game_id)


def _kept_stored_copy(before: GameInfo | None, after: GameInfo, why: str) -> Outcome:
    status: Status = "kept" if before == after else "updated"  # a poorer copy may still have added names
    reason = f"the library's {why}, and stays (remove it first, to use this copy)"
    return Outcome(status, f"{after.game_id} {after.title}: {reason}.", after.game_id)
