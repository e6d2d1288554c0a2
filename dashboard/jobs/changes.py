"""The jobs that change the library. Each starts at once, and only for a viewer who has the right."""

import re
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from streamlit.runtime.uploaded_file_manager import UploadedFile

import qball
from dashboard import shell
from dashboard.jobs import process, runner, worker
from dashboard.jobs.runner import Job, Kind
from qball.library.files import write_atomically
from qball.library.outcomes import Outcome
from qball.readers.catalogue import PublicGame

Work = Callable[..., list[Outcome]]


def download(games: Sequence[PublicGame]) -> Job:
    game_ids = [game.game_id for game in games]
    title = f"Downloading {games[0].title if len(games) == 1 else f'{len(games)} games'}"
    return _start("download", title, game_ids, [], lambda _: partial(qball.fetch, game_ids))


def import_uploads(uploads: Sequence[UploadedFile]) -> Job:
    title = f"Importing {uploads[0].name if len(uploads) == 1 else f'{len(uploads)} files'}"
    subject = [upload.file_id for upload in uploads]
    return _start("import", title, subject, uploads, lambda paths: partial(qball.import_games, paths))


def add_play_by_play(upload: UploadedFile, game_id: str) -> Job:
    def work(paths: list[Path]) -> Work:
        return partial(worker.attach_play_by_play, paths[0], game_id)

    return _start("import", f"Importing {upload.name}", upload.file_id, [upload], work)


def _start(
    kind: Kind,
    title: str,
    subject: object,
    uploads: Sequence[UploadedFile],
    work_on: Callable[[list[Path]], Work],
) -> Job:
    """`work_on` gets the uploads as files, and gives the function for the job's process to call."""
    shell.require_change_rights()
    library = shell.library()

    def run(job: Job) -> list[Outcome]:
        before = {info.revision for info in library.games()}
        with tempfile.TemporaryDirectory(prefix="qball-") as folder:
            work = partial(work_on(_on_disk(uploads, Path(folder))), library=library.folder)
            outcomes = process.run(job, work)
        job.cancelled = outcomes is None  # a Cancel can come too late
        if outcomes is not None:
            return outcomes
        arrived = [info for info in library.games() if info.revision not in before]
        left = "The games that were done stay in the library." if arrived else "No game was added."
        return [
            Outcome("cancelled", f"{title[0].lower()}{title[1:]}. {left}"),
            *(Outcome("imported", f"{info.game_id} {info.title}.", info.game_id) for info in arrived),
        ]

    return runner.start(kind, title, run, subject)


def _on_disk(uploads: Sequence[UploadedFile], folder: Path) -> list[Path]:
    """Uploaded names are used only in messages, so they are stripped of anything that could be a path."""
    names = [re.sub(r"[^\w.() -]", "_", upload.name)[-60:].strip(". ") or "upload" for upload in uploads]
    paths = [folder / str(index) / name for index, name in enumerate(names)]
    for path, upload in zip(paths, uploads, strict=True):
        write_atomically(path, upload.getvalue())
    return paths
