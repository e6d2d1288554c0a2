"""The SQLite file that holds the user's saved work: its schema, its version, and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from qball.errors import LibraryError

FORMAT = 3
FILE_NAME = "saved.sqlite3"
_WAIT_SECONDS = 30  # for another tab's write, which takes milliseconds

# AUTOINCREMENT: a tab that still shows a deleted row must never reach a new one through its id.
_SCENES, _DRAWINGS = (
    f"""CREATE TABLE {table} (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        note TEXT NOT NULL,
        content TEXT NOT NULL
    )"""
    for table in ("scenes", "drawings")
)
_PLAYLISTS = """CREATE TABLE playlists (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE
    )"""
_ITEMS = """CREATE TABLE items (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        playlist_id INTEGER NOT NULL REFERENCES playlists ON DELETE CASCADE,
        position INTEGER NOT NULL,
        note TEXT NOT NULL,
        play TEXT,
        scene_id INTEGER REFERENCES scenes ON DELETE CASCADE,
        drawing_id INTEGER REFERENCES drawings ON DELETE CASCADE,
        CHECK ((play IS NOT NULL) + (scene_id IS NOT NULL) + (drawing_id IS NOT NULL) = 1)
    )"""
_VIDEO_MARKS = """CREATE TABLE video_marks (
        game_id TEXT NOT NULL,
        period INTEGER NOT NULL,
        clock REAL NOT NULL,
        seconds REAL NOT NULL,
        video_length REAL NOT NULL,
        PRIMARY KEY (game_id, period, clock)
    )"""
_ITEMS_INDEX = "CREATE INDEX items_in_order ON items (playlist_id, position)"
# In format 2 only a play of a game has markup, inside its `play`.
_MARKUP = (
    "ALTER TABLE items ADD COLUMN markup TEXT NOT NULL DEFAULT '{}'",
    "UPDATE items SET markup = coalesce(json_extract(play, '$.markup'), '{}'), "
    "play = json_remove(play, '$.markup') WHERE json_valid(play)",
)
# What brings a file of each earlier format, 0 for an empty one, up to `FORMAT`.
_MIGRATIONS = {
    0: (_SCENES, _DRAWINGS, _VIDEO_MARKS, _PLAYLISTS, _ITEMS, _ITEMS_INDEX, *_MARKUP),
    1: (  # it has no drawings. SQLite cannot change a CHECK, so the items move, with their counter of ids
        _DRAWINGS,
        _VIDEO_MARKS,
        "ALTER TABLE items RENAME TO old_items",
        _ITEMS,
        "UPDATE sqlite_sequence SET name = 'items' WHERE name = 'old_items'",
        "INSERT INTO items SELECT *, NULL FROM old_items",
        "DROP TABLE old_items",
        _ITEMS_INDEX,
        *_MARKUP,
    ),
    2: _MARKUP,
}


@contextmanager
def transaction(path: Path, writing: bool = False) -> Iterator[sqlite3.Connection]:
    """All of the block or none of it. Writers queue; reading a file that does not exist creates nothing."""
    try:
        if writing:
            path.parent.mkdir(parents=True, exist_ok=True)
        source = path if writing or path.exists() else ":memory:"
        with closing(sqlite3.connect(source, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
            database.execute("PRAGMA foreign_keys = ON")
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            version = _version(database, path)
            if source == path:
                _check_whole(database, path)
            if version == FORMAT or writing:
                yield _migrated(database, version)
            else:  # reading changes no file, so it is a copy that is brought up to date
                with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
                    database.backup(copy)
                    yield _migrated(copy, version)
            database.execute("COMMIT")  # closing without it rolls back
    except (OSError, sqlite3.OperationalError) as error:
        verb = "written" if writing else "read"
        raise LibraryError(
            f"Your saved work in {path} cannot be {verb}: {error}. Nothing was changed."
        ) from None
    except sqlite3.DatabaseError as error:
        raise LibraryError(
            f"Your saved work in {path} is damaged ({error}), and has been left as it is. "
            "Restore it from a backup, or move it away to start afresh."
        ) from None


def _version(database: sqlite3.Connection, path: Path) -> int:
    """0 where nothing is saved yet."""
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise LibraryError(f"Your saved work in {path} was stored by a newer Q-Ball: upgrade to open it.")
    if version < 1 and database.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise sqlite3.DatabaseError("its tables are not Q-Ball's, or have lost their version")
    return max(version, 0)


def _migrated(database: sqlite3.Connection, version: int) -> sqlite3.Connection:
    if version < FORMAT:
        for statement in (*_MIGRATIONS[version], f"PRAGMA user_version = {FORMAT}"):
            database.execute(statement)
    return database


def _check_whole(database: sqlite3.Connection, path: Path) -> None:
    """SQLite reads a missing end as zeros, and zeros as empty rows, with no error."""
    (page_bytes,) = database.execute("PRAGMA page_size").fetchone()
    if path.stat().st_size % page_bytes:
        raise sqlite3.DatabaseError("the file is cut short")
    if database.execute("PRAGMA main.integrity_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("parts of it are missing or garbled")
