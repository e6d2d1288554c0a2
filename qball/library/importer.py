"""Bring files into the library. A bad file is named, and the rest of the batch goes on."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from qball.errors import InputError, LibraryError, QBallError
from qball.game import Game
from qball.library import roster
from qball.library.copies import combined, has_fuller_log
from qball.library.outcomes import Outcome, Progress, Status, in_parallel, no_progress
from qball.library.store import GameInfo, Library
from qball.readers.folders import data_files, is_play_by_play
from qball.readers.layouts import read_file
from qball.readers.pairing import PlayByPlayFinder, logs_in, with_play_by_play
from qball.readers.players import Roster
from qball.readers.scorer import PlayByPlay

_WORTH_WORKERS_BYTES = 2**21  # a smaller batch is done before they have started
_ENOUGH_SHOTS, _MOST_UNMATCHED_SHARE = 8, 0.5  # of a game's own log, a few in a hundred go unmatched


@dataclass
class _Done:
    outcomes: list[Outcome] = field(default_factory=list)
    has_logs: bool = False  # play-by-play, which must wait until all the tracking is in
    paired: set[str] = field(default_factory=set)


def import_files(
    library: Library,
    paths: Sequence[Path],
    play_by_play: Path | None = None,
    players: Path | None = None,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> list[Outcome]:
    """Import files and folders of any layout. Play-by-play among them joins the library's games too."""
    given_logs = PlayByPlayFinder.at(play_by_play).files if play_by_play else ()
    outcomes = _import_players(library, players) if players else []
    files: list[Path] = []
    for path in paths:
        found = data_files(path)
        files += found
        if not found:
            outcomes.append(Outcome("refused", f"{path}: the folder holds no archive, JSON or CSV file."))
    logs = dict.fromkeys(file for file in files if is_play_by_play(file))
    files = [file for file in dict.fromkeys(files) if file not in logs]
    finder = PlayByPlayFinder(tuple(dict.fromkeys([*given_logs, *map(str, logs)])))

    progress(0, len(files), files[0].name if files else "")
    work = partial(_import_file, library, finder)
    paired: set[str] = set()
    for index, done in enumerate(in_parallel(work, files, jobs or _default_jobs(files))):
        outcomes += done.outcomes
        paired |= done.paired
        if done.has_logs:
            logs[files[index]] = None
        progress(index + 1, len(files), files[min(index + 1, len(files) - 1)].name)

    imported = sorted({outcome.game_id for outcome in outcomes if outcome.game_id and not outcome.refused})
    if play_by_play and not play_by_play.is_dir():
        outcomes += _check_meant_for(play_by_play, imported, paired) if imported else []
    if play_by_play and not files:
        logs |= dict.fromkeys(map(Path, given_logs))
    for index, file in enumerate(logs, 1):
        outcomes += _add_logs(library, file, paired, asked_for=file in paths or file == play_by_play)
        progress(index, len(logs), file.name)
    return list(dict.fromkeys(outcomes))


def store_game(library: Library, game: Game) -> Outcome:
    """Add a game that has been read, or combine it with the stored copy."""
    poorer = False

    def change(old: Game | None) -> Game:
        nonlocal poorer
        best, poorer = (game, False) if old is None else combined(old, game)
        return best

    before, after = library.update(game.game_id, change)
    if poorer:
        return _passed_over(before, after, "tracking is finer or fuller")
    return _outcome(before, after)


def add_play_by_play(library: Library, game_id: str, log: PlayByPlay) -> Outcome:
    """Give a stored game its play-by-play, and label it again."""
    shorter = False

    def change(old: Game | None) -> Game:
        nonlocal shorter
        if old is None:
            raise LibraryError(f"Game {game_id} is missing or damaged: import its tracking first.")
        new = _with_own_log(old, log)
        shorter = not has_fuller_log(new, old)
        return old if shorter else new

    before, after = library.update(game_id, change)
    if shorter:
        return _passed_over(before, after, "play-by-play is longer")
    return _outcome(before, after)


def log_for(path: Path, game_id: str) -> PlayByPlay:
    """The play-by-play of `game_id` in a file. That of another game is refused by name."""
    logs, errors = logs_in(path)
    if log := logs.get(game_id) or logs.get(""):
        return log
    if errors:
        raise errors[0]
    if not logs:
        raise InputError(f"{path.name}: it is not play-by-play.")
    raise InputError(f"{path.name}: it is the play-by-play of game {_few(list(logs))}, not of {game_id}.")


def _import_file(library: Library, finder: PlayByPlayFinder, path: Path) -> _Done:
    done = _Done()
    for item in read_file(path, on_error=lambda error: done.outcomes.append(Outcome("refused", str(error)))):
        try:
            if isinstance(item, Game):
                done.outcomes.append(store_game(library, _paired(item, finder, done)))
            elif isinstance(item, Roster):
                done.outcomes.append(_store_roster(library, item, path))
            else:
                done.has_logs = True
        except QBallError as error:
            done.outcomes.append(Outcome("refused", f"{path.name}: {error}"))
    return done


def _paired(game: Game, finder: PlayByPlayFinder, done: _Done) -> Game:
    """Bad play-by-play is refused, but its game is still worth having."""
    try:
        log = finder.find(game.game_id)
        if log is not None:
            done.paired |= {game.game_id, log.game_id}
            return _with_own_log(game, log)
    except InputError as error:
        done.outcomes.append(Outcome("refused", str(error)))
    return game


def _with_own_log(game: Game, log: PlayByPlay) -> Game:
    """A log with no game id could be from another meeting of the two teams. Only its shots can tell."""
    from qball.plays.label import label_game  # it needs pandas, which loads while the first file unpacks

    joined = with_play_by_play(game, log)
    if not log.game_id:
        report = label_game(joined).report
        unmatched, tracked = int(report["shots_unmatched"]), int(report["shots_covered"])
        if tracked >= _ENOUGH_SHOTS and unmatched > _MOST_UNMATCHED_SHARE * tracked:
            raise InputError(
                f"The play-by-play with no game id is not of game {game.game_id}: "
                f"{unmatched} of its {tracked} shots in tracked play are not in the tracking."
            )
    return joined


def _check_meant_for(path: Path, imported: list[str], paired: set[str]) -> list[Outcome]:
    """One file was named as the play-by-play, so it must belong to one of the games."""
    if paired:
        return []
    try:
        log_for(path, _few(imported))
    except InputError as error:
        return [Outcome("refused", str(error))]
    return []


def _add_logs(library: Library, path: Path, paired: set[str], asked_for: bool) -> list[Outcome]:
    logs, errors = logs_in(path)
    outcomes = [Outcome("refused", str(error)) for error in errors]
    stored_ids = [game_id for game_id in logs if game_id and library.path(game_id).exists()]
    for game_id in sorted(set(stored_ids) - paired):
        try:
            outcomes.append(add_play_by_play(library, game_id, logs[game_id]))
        except QBallError as error:
            outcomes.append(Outcome("refused", f"{path.name}: {error}"))
    if errors or stored_ids or paired & set(logs):
        return outcomes
    if not logs:
        reason = "it is not play-by-play"
    elif "" in logs:
        reason = "this play-by-play has no game id, so import it together with its tracking"
    else:
        reason = f"it is the play-by-play of game {_few(list(logs))}, whose tracking is not in the library"
    return [Outcome("refused" if asked_for else "skipped", f"{path.name}: {reason}.")]


def _import_players(library: Library, path: Path) -> list[Outcome]:
    try:
        tables = [item for item in read_file(path) if isinstance(item, Roster)]
        if not tables:
            raise InputError(f"{path.name}: it is not a players table.")
        return [_store_roster(library, table, path) for table in tables]
    except QBallError as error:
        return [Outcome("refused", str(error))]


def _store_roster(library: Library, table: Roster, path: Path) -> Outcome:
    changed = roster.add(library.folder, table.players)
    return Outcome("imported" if changed else "unchanged", f"{path.name}: {len(table.players):,} players.")


def _outcome(before: GameInfo | None, after: GameInfo) -> Outcome:
    status: Status = "imported" if before is None else "unchanged" if before == after else "updated"
    found = f"{after.tracked_seconds / 60:.1f} minutes tracked, {after.possessions} possessions"
    lacking = "" if after.has_play_by_play else "; no play-by-play, so results are unknown"
    return Outcome(status, f"{after.game_id} {after.title}: {found}{lacking}.", after.game_id)


def _passed_over(before: GameInfo | None, after: GameInfo, why: str) -> Outcome:
    status: Status = "kept" if before == after else "updated"  # a poorer copy may still have brought names
    reason = f"the library's {why}, and stays (remove it first, to use this copy)"
    return Outcome(status, f"{after.game_id} {after.title}: {reason}.", after.game_id)


def _few(game_ids: list[str]) -> str:
    return game_ids[0] if len(game_ids) == 1 else f"{game_ids[0]} (and {len(game_ids) - 1} more)"


def _default_jobs(files: list[Path]) -> int:
    size = sum(file.stat().st_size for file in filter(os.path.isfile, files))
    if len(files) < 2 or size < _WORTH_WORKERS_BYTES:
        return 1
    from joblib import cpu_count

    return cpu_count()
