"""Atomic, locked writes, which a kill, a full disk or a second writer cannot leave half done."""

import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from qball.errors import LibraryError

_LOCK_WAIT_SECONDS = 300  # a writer holds its lock for a second or two
_READER_WAIT_SECONDS, _READER_POLL_SECONDS = 10.0, 0.05  # a reader holds a game for a fraction of a second


def user_path(path: str | os.PathLike[str]) -> Path:
    """With ~ as the home folder. `Path.expanduser` would raise on a name like Excel's "~$book.csv"."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def when_released(change: Callable[..., object], *arguments: Any, **options: Any) -> None:
    """Rename or delete a file. Windows refuses both while it is open, so wait for its readers."""
    with suppress(PermissionError):
        change(*arguments, **options)
        return
    from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed  # slow to import

    Retrying(
        retry=retry_if_exception_type(PermissionError),
        stop=stop_after_delay(_READER_WAIT_SECONDS),
        wait=wait_fixed(_READER_POLL_SECONDS),
        reraise=True,
    )(change, *arguments, **options)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block succeeds. Until then, `path` is unchanged."""
    draft = path.with_name(f".{path.name[:100]}.{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        when_released(draft.replace, path)
    except OSError as error:
        held = isinstance(error, PermissionError) and os.path.exists(draft)  # noqa: PTH110 (it never raises)
        reason = f"{error.strerror or error}{'; another program may have it open' * held}"
        raise LibraryError(f"Cannot write {path}: {reason}. Nothing was changed.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold the write lock of `path`. The system frees the lock of a process that dies."""
    from filelock import FileLock, Timeout  # slow to import, and listing games takes no lock

    try:
        lock = FileLock(path.parent / ".locks" / f"{path.name}.lock", timeout=_LOCK_WAIT_SECONDS)
        lock.acquire()
    except Timeout:
        raise LibraryError(f"Another Q-Ball is still writing {path.name}; try again later.") from None
    except OSError as error:
        raise LibraryError(f"Cannot write in {path.parent}: {error.strerror or error}.") from None
    try:
        for draft in path.parent.glob(f".{path.name}.*.tmp"):  # left by a writer that was killed
            draft.unlink(missing_ok=True)
        yield
    finally:
        lock.release()
