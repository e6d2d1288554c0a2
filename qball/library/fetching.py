"""Public games, from the catalogue into the library. Nothing here runs unless the user asks."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from qball.errors import InputError, LibraryError, QBallError
from qball.game import Game
from qball.library.downloads import SourceUnavailableError, check_source, download, git_sha1
from qball.library.files import locked, write_atomically
from qball.library.importer import add_play_by_play, log_for, store_game
from qball.library.outcomes import Outcome, Progress, in_parallel, no_progress
from qball.library.store import Library
from qball.readers import league, read_game
from qball.readers.catalogue import PUBLIC_SOURCE, PublicGame, select
from qball.readers.pairing import with_play_by_play

MAX_CONNECTIONS = 4  # it is somebody else's server
_DOWNLOAD_SHARE = 0.7  # of one game's progress; the rest is importing it
_WHOLE_GAME_SECONDS, _FULL_RATE_SECONDS = 2000, 0.05  # a stored copy this good has nothing to gain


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
    outcomes: list[Outcome] = []
    done = 0

    def on_share(share: float) -> None:
        doing = "Downloading" if share < 1 else "Importing"
        progress(done + share * _DOWNLOAD_SHARE, len(games), f"{doing} {games[done].title}")

    progress(0, len(games), "Connecting")
    work = partial(_fetch_game, library, source, on_share if jobs == 1 else lambda share: None)
    try:
        for game, results in zip(games, in_parallel(work, games, jobs), strict=True):
            outcomes += results
            done += 1
            progress(done, len(games), game.title)
    except SourceUnavailableError as error:
        outcomes.append(Outcome("refused", str(error)))
    return outcomes


def is_fetched(library: Library, game_id: str) -> bool:
    """Whether the library has the game's public tracking, or a copy as good."""
    try:
        info = library.info(game_id)
    except LibraryError:
        return False
    whole = info.tracked_seconds >= _WHOLE_GAME_SECONDS and info.frame_seconds <= _FULL_RATE_SECONDS
    return whole or library.receipt(game_id).exists()


def _fetch_game(
    library: Library, source: str, on_share: Callable[[float], None], game: PublicGame
) -> list[Outcome]:
    game_id = game.game_id
    get = partial(_downloaded, library, source, game)
    outcomes = []
    try:
        with locked(library.receipt(game_id)):  # two fetches share no download
            have_tracking = is_fetched(library, game_id) and library.is_whole(game_id)
            if have_tracking and library.info(game_id).has_play_by_play:
                return [Outcome("unchanged", f"{game_id} {game.title}: already in the library.", game_id)]
            log_file = partial(
                get, f"data/events/{game_id}.csv", game.play_by_play_git_sha1, lambda share: None
            )
            if have_tracking:
                with log_file() as path:
                    return [add_play_by_play(library, game_id, log_for(path, game_id))]
            with get(game.archive_path, game.archive_git_sha1, on_share) as archive:
                on_share(1)
                tracked = _listed_game(archive, game_id)
                try:
                    with log_file() as path:
                        tracked = with_play_by_play(tracked, log_for(path, game_id))
                except QBallError as error:  # the game still replays, and the next fetch asks again
                    outcomes.append(Outcome("refused", f"{game.title}, play-by-play: {error}", game_id))
                outcomes.insert(0, store_game(library, tracked))
                write_atomically(library.receipt(game_id), game.archive_git_sha1.encode())
    except SourceUnavailableError:
        raise
    except QBallError as error:
        outcomes.append(Outcome("refused", f"{game.title}: {error}", game_id))
    return outcomes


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
    file = library.receipt(game.game_id).with_name(f"{game.game_id}{PurePosixPath(path).suffix}")
    with locked(file):
        if not (file.exists() and git_sha1(file.read_bytes()) == sha1):
            write_atomically(file, download(f"{source}/{quote(path)}", sha1, on_share))
        yield file
        file.unlink()
