"""Bring files into the library. A bad file is reported, and the rest of the batch goes on."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from qball.errors import OUT_OF_MEMORY, InputError, LibraryError, QBallError, refusing_out_of_memory
from qball.game import Game
from qball.library import players_table
from qball.library.identifying import game_of_log, identified, with_own_log
from qball.library.outcomes import Outcome, Progress, no_progress
from qball.library.parallel import in_parallel
from qball.library.store import Library
from qball.library.storing import add_play_by_play, store_game
from qball.readers.folders import data_files, is_play_by_play
from qball.readers.layouts import read_file
from qball.readers.pairing import PlayByPlayFinder, logs_in
from qball.readers.play_by_play import PlayByPlay
from qball.readers.players import PlayersTable

_STORED = {"imported", "updated", "unchanged"}
_STORING = ("qball.plays.label", "qball.library.columns", "filelock")  # what `Library.update` imports
_WORTH_WORKERS_BYTES = 2**21  # a smaller batch takes less time than starting the workers


@dataclass
class _FileResult:
    outcomes: list[Outcome] = field(default_factory=list)
    has_logs: bool = False  # play-by-play, which must wait until all the tracking is in
    lacks_id: bool = False  # tracking whose game id must come from its play-by-play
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
    results: dict[Path, _FileResult] = {}
    for index, done in enumerate(_import_each(library, finder, files, jobs or _default_jobs(files))):
        results[files[index]] = done
        progress(index + 1, len(files), files[min(index + 1, len(files) - 1)].name)
    if more_logs := [file for file, done in results.items() if done.has_logs]:
        logs |= dict.fromkeys(more_logs)
        wider = PlayByPlayFinder((*finder.files, *map(str, more_logs)))
        results |= {
            file: _import_file(library, wider, file) for file, done in results.items() if done.lacks_id
        }
    outcomes += [outcome for done in results.values() for outcome in done.outcomes]
    paired = {game_id for done in results.values() for game_id in done.paired}

    imported = sorted({outcome.game_id for outcome in outcomes if outcome.game_id and not outcome.refused})
    if play_by_play and imported and given_logs == (str(play_by_play),):
        outcomes += _check_log_belongs(play_by_play, imported, paired)
    elif not files:
        logs |= dict.fromkeys(map(Path, given_logs))
    elif set(imported) - paired:
        logs |= dict.fromkeys(finder.without_ids())
    likely = {path for game_id in paired for path in finder.likely(game_id)}
    for index, file in enumerate(logs, 1):
        used = {*paired, ""} if file in likely else paired if str(file) in finder.files else set()
        for outcome in _add_logs(library, file, imported, used, asked_for=file in (*paths, play_by_play)):
            outcomes = _add_outcome(outcomes, outcome)
        progress(index, len(logs), file.name)
    return list(dict.fromkeys(outcomes))


def log_for(path: Path, game_id: str) -> PlayByPlay:
    """The play-by-play of `game_id` in a file. That of another game is refused by name."""
    logs, errors = logs_in(path)
    if log := logs.get(game_id) or logs.get(""):
        return log
    if errors:
        raise errors[0]
    if not logs:
        raise InputError(f"{path.name}: it is not play-by-play.")
    raise InputError(f"{path.name}: it is the play-by-play of game {_summary(list(logs))}, not of {game_id}.")


def _import_each(
    library: Library, finder: PlayByPlayFinder, files: list[Path], jobs: int
) -> Iterator[_FileResult]:
    """If the system kills a worker for its memory, the rest go one at a time, so only that file fails."""
    work = partial(_import_file, library, finder)
    waiting = deque(files)
    with suppress(LibraryError):
        for done in in_parallel(work, files, jobs):
            waiting.popleft()
            yield done
    for file in waiting:
        try:
            done, _ = in_parallel(work, [file, None], 2)  # a single task would run in this process
        except LibraryError:
            done = _FileResult([Outcome("refused", f"{file.name}: {OUT_OF_MEMORY}")])
        yield done


def _import_file(library: Library, finder: PlayByPlayFinder, path: Path | None) -> _FileResult:
    done = _FileResult()
    if path is None:
        return done
    for item in read_file(path, lambda error: done.outcomes.append(Outcome("refused", str(error))), _STORING):
        try:
            with refusing_out_of_memory():
                if isinstance(item, Game):
                    done.outcomes.append(store_game(library, _paired(item, finder, done)))
                elif isinstance(item, PlayersTable):
                    done.outcomes.append(_store_players(library, item, path))
                else:
                    done.has_logs = True
        except QBallError as error:
            done.outcomes.append(Outcome("refused", f"{path.name}: {error}"))
    return done


def _paired(game: Game, finder: PlayByPlayFinder, done: _FileResult) -> Game:
    """The game with its play-by-play. If that is bad, it is reported and the game is returned without it."""

    def refuse(error: InputError) -> None:
        done.outcomes.append(Outcome("refused", str(error)))

    if not game.game_id:
        done.lacks_id = True
        game = identified(game, finder)
        done.lacks_id = False
        done.paired.add(game.game_id)
        return game
    try:
        log = finder.find(game.game_id, refuse)
        if log is not None:
            done.paired.add(game.game_id)
            return with_own_log(game, log)
    except InputError as error:
        refuse(error)
    return game


def _check_log_belongs(path: Path, imported: list[str], paired: set[str]) -> list[Outcome]:
    """One file was named as the play-by-play, so it must belong to one of the games."""
    if paired:
        return []
    try:
        log_for(path, _summary(imported))
    except InputError as error:
        return [Outcome("refused", str(error))]
    return []


def _add_logs(
    library: Library, path: Path, imported: list[str], paired: set[str], asked_for: bool
) -> list[Outcome]:
    """`paired` are the ids in this file that went in with their tracking, with "" for a log that has none."""
    logs, errors = logs_in(path)
    outcomes = [Outcome("refused", str(error)) for error in errors]
    for key in sorted(logs.keys() - paired):
        try:
            with refusing_out_of_memory():
                game_id = key or game_of_log(library, logs[key], imported)
                if game_id and library.has(game_id):
                    outcomes.append(add_play_by_play(library, game_id, logs[key]))
        except QBallError as error:
            outcomes.append(Outcome("refused", f"{path.name}: {error}"))
    if outcomes or paired & set(logs):
        return outcomes
    if not logs:
        reason = "it is not play-by-play"
    elif "" in logs:
        reason = "this play-by-play has no game id, so import it together with its tracking"
    else:
        reason = (
            f"it is the play-by-play of game {_summary(list(logs))}, whose tracking is not in the library"
        )
    return [Outcome("refused" if asked_for else "skipped", f"{path.name}: {reason}.")]


def _add_outcome(outcomes: list[Outcome], later: Outcome) -> list[Outcome]:
    """Add an outcome. If the batch already stored that game, merge the two, keeping the later message."""
    for index, earlier in enumerate(outcomes):
        if later.game_id and earlier.game_id == later.game_id and {earlier.status, later.status} <= _STORED:
            status = later.status if earlier.status == "unchanged" else earlier.status
            return [*outcomes[:index], replace(later, status=status), *outcomes[index + 1 :]]
    return [*outcomes, later]


def _import_players(library: Library, path: Path) -> list[Outcome]:
    try:
        tables = [
            item for file in data_files(path) for item in read_file(file) if isinstance(item, PlayersTable)
        ]
        if not tables:
            raise InputError(f"{path.name}: it is not a players table.")
        return [_store_players(library, table, path) for table in tables]
    except QBallError as error:
        return [Outcome("refused", str(error))]


def _store_players(library: Library, table: PlayersTable, path: Path) -> Outcome:
    changed = players_table.add(library.folder, table.players)
    return Outcome("imported" if changed else "unchanged", f"{path.name}: {len(table.players):,} players.")


def _summary(game_ids: list[str]) -> str:
    return game_ids[0] if len(game_ids) == 1 else f"{game_ids[0]} (and {len(game_ids) - 1} more)"


def _default_jobs(files: list[Path]) -> int:
    size = sum(file.stat().st_size for file in filter(os.path.isfile, files))
    if len(files) < 2 or size < _WORTH_WORKERS_BYTES:
        return 1
    from joblib import cpu_count

    return cpu_count()
