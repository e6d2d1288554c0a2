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
    return _outcome(before, after, "tracking is finer or fuller" if poorer else "")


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
    return _outcome(before, after, "play-by-play is longer" if shorter else "")


def _outcome(before: GameInfo | None, after: GameInfo, why_kept: str) -> Outcome:
    """`why_kept` says how the library's copy is better, if it is. A poorer copy may yet have added names."""
    unchanged: Status = "kept" if why_kept else "unchanged"
    status: Status = "imported" if before is None else unchanged if before == after else "updated"
    if why_kept:
        said = f"the library's {why_kept}, and stays (remove it first, to use this copy)"
    else:
        said = f"{after.tracked_seconds / 60:.1f} minutes tracked, {after.possessions} possessions"
        said += "" if after.has_play_by_play else "; no play-by-play, so results are unknown"
    return Outcome(status, f"{after.game_id} {after.title}: {said}.", after.game_id)
