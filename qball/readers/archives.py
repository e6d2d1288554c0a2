"""The bytes inside a file, however it was packed. Members stay in memory, so their paths are never used."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any

from qball.errors import InputError

MAX_UNPACKED_BYTES = 2**30  # a raw game is about 110 MB
MAX_MEMBERS = 2000  # a season of play-by-play is 1,230 files
SUFFIXES = frozenset({".7z", ".zip", ".gz", ".xz", ".bz2", ".json", ".csv", ".tsv"})
_MAX_NESTING = 2  # a .zip of .7z files
_UNCOUNTED_BYTES = 2**28  # a stream longer than this is measured before it is held in memory
_CHUNK_BYTES = 2**24
_STREAMS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    b"BZh": bz2.open,
}
_SEVEN_ZIP, _ZIP = b"7z\xbc\xaf\x27\x1c", (b"PK\x03\x04", b"PK\x05\x06")


def data_files(path: Path) -> list[Path]:
    """A file itself, or the files anywhere in a folder whose names suggest data."""
    if not path.is_dir():
        return [path]
    found = (file for file in path.rglob("*") if file.suffix.lower() in SUFFIXES and file.is_file())
    return sorted(file for file in found if not _is_clutter(file.relative_to(path).as_posix()))


def unpack(path: Path) -> Iterator[bytes]:
    """The content of each data file in `path`. Errors do not name the file: the caller does."""
    try:
        _check_size(path.stat().st_size)
        if not path.is_file():
            raise InputError("it is not a regular file.")
        waiting = [(path.read_bytes(), 0)]
    except OSError as error:
        raise InputError(f"it cannot be opened ({error.strerror}).") from None
    while waiting:
        content, depth = waiting.pop()
        members = _members(content)
        if members is None:
            yield content
        elif depth == _MAX_NESTING:
            raise InputError("it has archives inside archives inside archives; unpack it first.")
        elif not members:
            raise InputError("the archive is empty, or holds no JSON or CSV file.")
        else:
            waiting += [(member, depth + 1) for member in reversed(members)]
            _check_size(sum(len(member) for member, _ in waiting))


def _members(content: bytes) -> list[bytes] | None:
    """None where `content` is not packed."""
    try:
        if content.startswith(_SEVEN_ZIP):
            return _seven_zip_members(content)
        if content.startswith(_ZIP):
            return _zip_members(content)
        for magic, open_stream in _STREAMS.items():
            if content.startswith(magic):
                return [_read_stream(open_stream(io.BytesIO(content)))]
    except InputError:
        raise
    except Exception as error:  # on damaged input the unpackers raise a dozen unrelated kinds
        raise InputError("the archive is damaged, cut short or protected by a password.") from error
    return None


def _seven_zip_members(content: bytes) -> list[bytes]:
    import py7zr.io  # slow to import, and only this format needs it

    with py7zr.SevenZipFile(io.BytesIO(content)) as archive:
        names = _wanted(
            {item.filename: item.uncompressed for item in archive.list() if not item.is_directory}
        )
        memory = py7zr.io.BytesIOFactory(MAX_UNPACKED_BYTES)
        archive.extract(targets=names, factory=memory)
    for member in memory.products.values():
        member.seek(0)
    return [member.read() for member in memory.products.values()]


def _zip_members(content: bytes) -> list[bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        sizes = {item.filename: item.file_size for item in archive.infolist() if not item.is_dir()}
        if "[Content_Types].xml" in sizes:
            raise InputError("it is a spreadsheet workbook; save the sheet as CSV.")
        members = []
        for name in _wanted(sizes):
            with archive.open(name) as member:
                members.append(member.read(sizes[name]))
        return members


def _wanted(sizes: dict[str, int]) -> list[str]:
    """The members worth unpacking, given every member's declared size."""
    if len(sizes) > MAX_MEMBERS:
        raise InputError(f"the archive holds more than the limit of {MAX_MEMBERS:,} files.")
    _check_size(sum(sizes.values()))
    names = [name for name in sizes if not _is_clutter(name)]
    return names if len(names) == 1 else [n for n in names if PurePosixPath(n).suffix.lower() in SUFFIXES]


def _read_stream(stream: IO[bytes]) -> bytes:
    """These formats declare no size that can be trusted."""
    content = stream.read(_UNCOUNTED_BYTES)
    if not stream.read(1):
        return content
    del content
    while stream.read(_CHUNK_BYTES):
        _check_size(stream.tell())
    stream.seek(0)
    return stream.read()


def _is_clutter(name: str) -> bool:
    """Hidden files, and what macOS adds to an archive."""
    return any(part == "__MACOSX" or (part[0] == "." and part != "..") for part in PurePosixPath(name).parts)


def _check_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"unpacked, it is over the limit of {MAX_UNPACKED_BYTES >> 30} GB for one file.")
