"""Scores kept in the library: a folder for each model, and in it a file for each revision of a game.

A file's path names everything that it depends on, so a file that exists is current, and interrupted scoring
resumes where it stopped. It is a zip (for the checksums) of Arrow tables, which open far faster than Parquet.
This is only a cache: whatever is missing or damaged is scored again.
"""

import shutil
import zipfile
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import pyarrow as pa

from qball.analysis.season.game_scores import GameScores
from qball.library.files import replacing
from qball.library.stored import GameInfo

FORMAT = 7
_MODELS_KEPT = 3  # so that comparing a few models does not rescore the library at each change
_NO_COLUMNS = pa.table({})


class ScoreCache:
    def __init__(self, library_folder: Path, fingerprint: str) -> None:
        self.folder = library_folder / "scores" / f"{fingerprint}-{FORMAT}"

    def path(self, info: GameInfo) -> Path:
        return self.folder / f"{info.game_id}.{info.revision}.zip"

    def read(self, info: GameInfo, unread: Collection[str] = ()) -> GameScores | None:
        """The tables named in `unread` are left with no columns."""
        try:
            with zipfile.ZipFile(self.path(info)) as parts:
                tables = {
                    field.name: pa.ipc.open_stream(parts.read(f"{field.name}.arrow")).read_all()
                    for field in fields(GameScores)
                    if field.name not in unread
                }
            return GameScores(**tables, **dict.fromkeys(unread, _NO_COLUMNS))
        except Exception:  # absent or damaged: zipfile and pyarrow each have several errors of their own
            return None

    def write(self, info: GameInfo, scores: GameScores) -> None:
        with replacing(self.path(info)) as file, zipfile.ZipFile(file, "w") as parts:
            for field in fields(GameScores):
                table, sink = getattr(scores, field.name), pa.BufferOutputStream()
                with pa.ipc.new_stream(sink, table.schema) as stream:
                    stream.write_table(table)
                parts.writestr(f"{field.name}.arrow", sink.getvalue())

    def prune(self, games: Iterable[GameInfo]) -> None:
        """Drop the scores of games that have changed or gone, and of all but the latest models."""
        current = {self.path(info) for info in games}
        with suppress(OSError):
            for path in set(self.folder.iterdir()) - current:
                path.unlink()
            others = [folder for folder in self.folder.parent.glob(f"{'?' * 16}-*") if folder != self.folder]
            for folder in sorted(others, key=lambda folder: -folder.stat().st_mtime)[_MODELS_KEPT - 1 :]:
                shutil.rmtree(folder)
