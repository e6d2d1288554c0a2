"""The errors a user can cause. Each message is one plain sentence, fit to show as it is."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager

OUT_OF_MEMORY = "Q-Ball ran out of memory. Close other programs, or take fewer games at once, and try again."
# torch, the loader of compiled libraries and `threading` give these messages instead of a MemoryError.
_MEMORY_MESSAGES = re.compile(
    "can't allocate memory|out of memory|bad_alloc|failed to map segment|can't start new thread"
)


class QBallError(Exception):
    """Anything that Q-Ball refuses to do, with the reason."""


class InputError(QBallError):
    """A file, scene or argument that cannot be used."""


class LibraryError(QBallError):
    """A stored game or saved item that is missing, damaged, too new or cannot be written."""


class ModelError(QBallError):
    """A model bundle that cannot be opened, or data that no model can be fitted to."""


class DownloadError(QBallError):
    """A download that failed or did not match the catalogue."""


def is_out_of_memory(error: BaseException | None) -> bool:
    """Whether lack of memory caused `error`, however a library reported it."""
    if error is None or isinstance(error, QBallError):
        return False
    if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        return True
    if isinstance(error, RuntimeError | ImportError | OSError) and _MEMORY_MESSAGES.search(str(error)):
        return True
    return is_out_of_memory(error.__cause__)


@contextmanager
def refusing_out_of_memory() -> Iterator[None]:
    """Lack of memory becomes an `InputError`, so that one file fails and not the whole batch."""
    try:
        yield
    except Exception as error:
        if is_out_of_memory(error):
            raise InputError(OUT_OF_MEMORY) from None
        raise
