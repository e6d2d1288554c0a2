"""Public games, from the catalogue into the library. Nothing here runs unless the user asks."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from qball import league
from qball.errors import DownloadError, InputError, LibraryError, QBallError, refusing_out_of_memory
from qball.game import Game
from qball.library.downloads import SourceUnavailableError, check_source, download, git_sha1
from qball.library.files import locked, write_atomically
from qball.library.importer import log_for
from qball.library.outcomes import Outcome, Progress, no_progress
from qball.library.parallel import in_parallel
from qball.library.store import Library
from qball.library.storing import add_play_by_play, store_game
from qball.readers import read_game
from qball.readers.catalogue import PUBLIC_SOURCE, PublicGame, select
from qball.readers.pairing import with_play_by_play

MAX_CONNECTIONS = 4  # to limit the load on a public server
MAX_FAILURES_IN_A_ROW = 5  # after this many, the source is taken to be down
_DOWNLOAD_SHARE = 0.7  # of one game's progress; the rest is importing it
_WHOLE_GAME_SECONDS, _FULL_RATE_SECONDS = 2000, 0.05  # a stored copy this good is not fetched again


class _BatchStoppedError(Exception):
    """Carries the reason and the last game's outcomes. Raising it stops every worker at once."""


def choose(
    catalogue: Mapping[str, PublicGame],
    game_ids: Sequence[str] = (),
    team: str | None = None,
    everything: bool = False,
) -> list[PublicGame]:
    """The games named, and those of a team (GSW, Warriors), or all of them."""
    ids = [league.game_id_of(game_id) for game_id in game_ids]
    if unknown := [game_id for game_id in ids if game_id not in catalogue]:
        raise InputError(f"Game {unknown[0]} is not among the {len(catalogue)} public games.")
    if team is not None:
        ids += [game.game_id for game in select(catalogue.values(), league.find_team(team).abbreviation)]
    elif everything:
        ids += catalogue
    if not ids:
        raise InputError("No public game was chosen: name some, a team, or all of them.")
    return [catalogue[game_id] for game_id in dict.fromkeys(ids)]


def fetch_games(
    library: Library,
    games: Sequence[PublicGame],
    source: str | None = None,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> list[Outcome]:
    """Download and import each game that is not yet done. If the source fails as a whole, the batch stops."""
    source = (source or os.environ.get("QBALL_SOURCE") or PUBLIC_SOURCE).rstrip("/")
    check_source(source)
    jobs = min(jobs or os.cpu_count() or 1, MAX_CONNECTIONS, len(games))
    fetched: dict[str, list[Outcome]] = {}
    last: list[Outcome] = []
    done = failures = 0

    def on_share(share: float) -> None:
        doing = "Downloading" if share < 1 else "Importing"
        progress(done + share * _DOWNLOAD_SHARE, len(games), f"{doing} {games[done].title}")

    progress(0, len(games), "Downloading")
    work = partial(_fetch_game, library, source, on_share if jobs == 1 else lambda share: None)
    batch = in_parallel(work, games, jobs, in_order=False)  # or one slow game would hide the others' failures
    try:
        for game, results, undelivered in batch:
            fetched[game.game_id] = results
            done += 1
            failures = failures + 1 if undelivered else 0
            progress(done, len(games), game.title)
            if failures == MAX_FAILURES_IN_A_ROW and done < len(games):
                batch.throw(_BatchStoppedError(f"{failures} downloads in a row failed.", []))
    except _BatchStoppedError as stop:
        reason, results = stop.args
        rest = " The batch has stopped; a rerun skips what is done." if len(games) > 1 else ""
        last = [*results, Outcome("refused", reason + rest)]
    return [outcome for game in games for outcome in fetched.get(game.game_id, [])] + last


def is_fetched(library: Library, game_id: str) -> bool:
    """Whether the library has the game's public tracking, or a copy as good."""
    try:
        info = library.info(game_id)
    except LibraryError:
        return False
    whole = info.tracked_seconds >= _WHOLE_GAME_SECONDS and info.frame_seconds <= _FULL_RATE_SECONDS
    return whole or library.fetch_marker(game_id).exists()


def _fetch_game(
    library: Library, source: str, on_share: Callable[[float], None], game: PublicGame
) -> tuple[PublicGame, list[Outcome], bool]:
    """The game, its outcomes, and whether the source failed to deliver its tracking."""
    outcomes: list[Outcome] = []
    try:
        with refusing_out_of_memory():
            outcomes.extend(_fetched(library, source, on_share, game))
    except SourceUnavailableError as error:
        raise _BatchStoppedError(str(error), outcomes) from None
    except QBallError as error:
        what = f"{game.title}, play-by-play" if outcomes else game.title
        outcomes.append(Outcome("refused", f"{what}: {error}", game.game_id))
        return game, outcomes, isinstance(error, DownloadError) and not is_fetched(library, game.game_id)
    return game, outcomes, False


def _fetched(
    library: Library, source: str, on_share: Callable[[float], None], game: PublicGame
) -> Iterator[Outcome]:
    """If only the play-by-play fails, the game is stored before the error is raised. A rerun retries it."""
    game_id = game.game_id
    get = partial(_downloaded, library, source, game)
    log_file = partial(get, f"data/events/{game_id}.csv", game.play_by_play_git_sha1, lambda share: None)
    log_error = None
    with locked(library.fetch_marker(game_id)):  # so that two fetches do not download one game
        have_tracking = is_fetched(library, game_id) and library.is_whole(game_id)
        if have_tracking and library.info(game_id).has_play_by_play:
            yield Outcome("unchanged", f"{game_id} {game.title}: already in the library.", game_id)
        elif have_tracking:
            with log_file() as path:
                yield add_play_by_play(library, game_id, log_for(path, game_id))
        else:
            with get(game.archive_path, game.archive_git_sha1, on_share) as archive:
                on_share(1)
                tracked = _listed_game(archive, game_id)
                try:
                    with log_file() as path:
                        tracked = with_play_by_play(tracked, log_for(path, game_id))
                except QBallError as error:
                    log_error = error
                yield store_game(library, tracked)
                write_atomically(library.fetch_marker(game_id), game.archive_git_sha1.encode())
    if log_error:
        raise log_error


def _listed_game(archive: Path, game_id: str) -> Game:
    game = read_game(archive)
    if game.game_id != game_id:
        raise InputError(f"{archive.name} holds game {game.game_id}, not {game_id}.")
    return game


@contextmanager
def _downloaded(
    library: Library, source: str, game: PublicGame, path: str, sha1: str, on_share: Callable[[float], None]
) -> Iterator[Path]:
    """A checked file, kept until the block is done with it, so that a killed fetch need not get it again."""
    file = library.fetch_marker(game.game_id).with_name(f"{game.game_id}{PurePosixPath(path).suffix}")
    with locked(file):
        if not (file.exists() and git_sha1(file.read_bytes()) == sha1):
            write_atomically(file, download(f"{source}/{quote(path)}", sha1, on_share))
        yield file
        file.unlink()
