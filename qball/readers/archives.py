"""Unpack a file of any supported archive format. Members stay in memory, so their paths are never used."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import IO, Any

from qball.errors import InputError, is_out_of_memory

MAX_UNPACKED_BYTES = 2**30  # a raw game is about 110 MB
MAX_MEMBERS = 2000  # a season of play-by-play is 1,230 files
SUFFIXES = frozenset({".7z", ".zip", ".gz", ".xz", ".bz2", ".json", ".csv", ".tsv"})
_MAX_NESTING = 2  # a .zip of .7z files
_UNCOUNTED_BYTES = 2**28  # a stream longer than this is measured before it is held in memory
_CHUNK_BYTES = 2**16
_STREAMS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    b"BZh": bz2.open,
}
_SEVEN_ZIP, _ZIP = b"7z\xbc\xaf\x27\x1c", (b"PK\x03\x04", b"PK\x05\x06")
_TAR, _TAR_OFFSET = (b"ustar\0", b"ustar  \0"), 257


def is_packed(head: bytes) -> bool:
    return head.startswith((_SEVEN_ZIP, *_ZIP, *_STREAMS))


def unpack(path: Path) -> list[tuple[str, bytes]]:
    """The name and content of each data file in `path`. Errors do not name `path`: the caller does."""
    try:
        _check_size(path.stat().st_size, MAX_UNPACKED_BYTES)
        if not path.is_file():
            raise InputError("it is not a regular file.")
        members = [(path.name, path.read_bytes())]
    except OSError as error:
        raise InputError(f"it cannot be opened ({error.strerror}).") from None
    for _ in range(_MAX_NESTING):
        unpacked: list[tuple[str, bytes]] = []
        for name, content in members:
            room = MAX_UNPACKED_BYTES - sum(len(member) for _, member in unpacked)
            unpacked += _members(name, content, room).items() if is_packed(content) else [(name, content)]
        members = unpacked
    if not members:
        raise InputError("the archive is empty, or holds no JSON or CSV file.")
    if any(is_packed(content) for _, content in members):
        raise InputError("it has archives inside archives inside archives; unpack it first.")
    if any(content.startswith(_TAR, _TAR_OFFSET) for _, content in members):
        raise InputError("it is a tar archive; unpack it first.")
    return members


def _members(name: str, content: bytes, room: int) -> dict[str, bytes]:
    try:
        if content.startswith(_SEVEN_ZIP):
            return _seven_zip_members(content, room)
        if content.startswith(_ZIP):
            return _zip_members(content, room)
        open_stream = next(opener for magic, opener in _STREAMS.items() if content.startswith(magic))
        return {name: _read_stream(open_stream(io.BytesIO(content)), room)}
    except InputError:
        raise
    except Exception as error:  # on damaged input the unpackers raise a dozen unrelated kinds
        if is_out_of_memory(error):
            raise
        raise InputError("the archive is damaged, cut short or protected by a password.") from error


def _seven_zip_members(content: bytes, room: int) -> dict[str, bytes]:
    import py7zr  # slow to import, and only this format needs it

    from qball.readers.seven_zip import Members

    members = Members()
    with py7zr.SevenZipFile(io.BytesIO(content)) as archive:
        sizes = {item.filename: item.uncompressed for item in archive.list() if not item.is_directory}
        archive.extract(targets=_wanted(sizes, room), factory=members)
    return members.contents()


def _zip_members(content: bytes, room: int) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        sizes = {item.filename: item.file_size for item in archive.infolist() if not item.is_dir()}
        if "[Content_Types].xml" in sizes:
            raise InputError("it is a spreadsheet workbook; save the sheet as CSV.")
        members = {}
        for name in _wanted(sizes, room):
            with archive.open(name) as member:
                members[name] = member.read(sizes[name] + 1)  # past the end, so that the checksum is checked
        return members


def _wanted(sizes: dict[str, int], room: int) -> list[str]:
    """The members worth unpacking, given every member's declared size."""
    names = [name for name in sizes if not is_clutter(PurePosixPath(name).parts)]
    if len(names) > MAX_MEMBERS:
        raise InputError(f"the archive holds more than the limit of {MAX_MEMBERS:,} files.")
    _check_size(sum(sizes.values()), room)
    return names if len(names) == 1 else [n for n in names if PurePosixPath(n).suffix.lower() in SUFFIXES]


def _read_stream(stream: IO[bytes], room: int) -> bytes:
    """gzip, xz and bzip2 declare no reliable size, so a long stream is measured first, then read."""
    content = stream.read(max(min(_UNCOUNTED_BYTES, room), 0))
    if not stream.read(1):
        return content
    del content
    _check_size(stream.tell(), room)
    while stream.read(_CHUNK_BYTES):
        _check_size(stream.tell(), room)
    stream.seek(0)
    return stream.read()


def is_clutter(parts: tuple[str, ...]) -> bool:
    """Whether a path is a hidden file, macOS archive metadata or an Excel lock file."""
    return any(part == "__MACOSX" or (part.startswith((".", "~$")) and part != "..") for part in parts)


def _check_size(size: int, room: int) -> None:
    if size > room:
        raise InputError(f"unpacked, it is over the limit of {MAX_UNPACKED_BYTES >> 30} GB for one file.")
