"""The user's saved work: scenes, drawn plays, and playlists of those and of possessions, with notes.

Every change is one transaction, and none overwrites what its author has not seen.
"""

import sqlite3
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from qball.drawing import Drawing, SavedDrawing
from qball.edited_scene import EditedScene, RunChoice
from qball.errors import InputError, LibraryError
from qball.library.bookmarks import Bookmark
from qball.library.database import FILE_NAME, transaction
from qball.library.markup import Markup
from qball.scene import Scene

MAX_NAME = 120  # letters
MAX_NOTE = 10_000
MAX_ITEMS = 1000  # in one playlist: three hours of film

Content = Bookmark | EditedScene | SavedDrawing  # of a playlist
_Stored = TypeVar("_Stored")


class _StoredScene(msgspec.Struct, omit_defaults=True):
    """The `content` column of a saved scene."""

    scene: Scene
    original: Scene | None
    taken: str | None
    scripted: bool
    react: bool = False
    played: RunChoice | None = None
    doing: str = ""


@dataclass(frozen=True)
class Playlist:
    playlist_id: int
    name: str
    items: int


@dataclass(frozen=True)
class Item:
    item_id: int
    note: str
    content: Content
    markup: Markup

    @property
    def notes(self) -> str:
        """Its note, after that of its saved scene or drawn play."""
        own = "" if isinstance(self.content, Bookmark) else self.content.note
        return "\n".join(filter(None, (own, self.note)))


@dataclass(frozen=True)
class Deleted:
    """What a deletion took away, for `SavedWork.restore`."""

    rows: list[tuple[str, tuple]]  # each with its table: the one deleted, then the items that went with it


class SavedWork:
    def __init__(self, library_folder: Path, before_change: Callable[[], None] = lambda: None) -> None:
        """`before_change` is called before every write, which it refuses by raising an error."""
        self.path, self._before_change = library_folder / FILE_NAME, before_change

    def scenes(self) -> list[EditedScene]:
        """The newest first."""
        with transaction(self.path) as database:
            return [_scene(*row) for row in database.execute("SELECT * FROM scenes ORDER BY id DESC")]

    def scene(self, scene_id: int) -> EditedScene:
        with transaction(self.path) as database:
            return _scene(*_row(database, "scenes", scene_id))

    def save_scene(self, scene: EditedScene, copy: bool = False) -> EditedScene:
        """Keep a scene. A title that another scene has gets a number after it, so that neither is lost.

        It replaces the saved scene that it was opened from, in playlists too, unless that has changed since
        or this is to be a `copy`. Saving the same thing twice keeps one, unless this is to be a `copy`.
        """
        content = _StoredScene(
            scene.edited, scene.original, scene.taken, scene.scripted, scene.react, scene.played, scene.doing
        )
        return _scene(*self._save("scenes", scene, scene.title, content, copy))

    def delete_scene(self, scene_id: int) -> Deleted:
        """It leaves every playlist too."""
        return self._delete("scenes", scene_id, "scene_id")

    def drawings(self) -> list[SavedDrawing]:
        """The newest first."""
        with transaction(self.path) as database:
            return [_drawing(*row) for row in database.execute("SELECT * FROM drawings ORDER BY id DESC")]

    def drawing(self, drawing_id: int) -> SavedDrawing:
        with transaction(self.path) as database:
            return _drawing(*_row(database, "drawings", drawing_id))

    def save_drawing(self, saved: SavedDrawing, copy: bool = False) -> SavedDrawing:
        """Keep a drawn play, by the rules of `save_scene`."""
        content = replace(saved.drawing, title="")
        return _drawing(*self._save("drawings", saved, saved.drawing.title, content, copy))

    def delete_drawing(self, drawing_id: int) -> Deleted:
        """It leaves every playlist too."""
        return self._delete("drawings", drawing_id, "drawing_id")

    def playlists(self) -> list[Playlist]:
        """The newest first."""
        with transaction(self.path) as database:
            rows = database.execute(
                "SELECT id, name, (SELECT count(*) FROM items WHERE playlist_id = playlists.id) "
                "FROM playlists ORDER BY id DESC"
            )
            return [Playlist(*row) for row in rows]

    def items(self, playlist_id: int) -> list[Item]:
        """In playing order."""
        with transaction(self.path) as database:
            return _items(database, "playlist_id", playlist_id)

    def item(self, item_id: int) -> Item | None:
        """None once it has been removed."""
        with transaction(self.path) as database:
            return next(iter(_items(database, "items.id", item_id)), None)

    def add(self, playlist_name: str, contents: Sequence[Content], note: str = "") -> Playlist:
        """Put these at the end of the playlist of this name, which is made if there is none."""
        name, note = _name(playlist_name), _note(note)
        with self._writing() as database:
            database.execute("INSERT OR IGNORE INTO playlists (name) VALUES (?)", (name,))
            (playlist_id,) = database.execute("SELECT id FROM playlists WHERE name = ?", (name,)).fetchone()
            held, last = database.execute(
                "SELECT count(*), coalesce(max(position), 0) FROM items WHERE playlist_id = ?", (playlist_id,)
            ).fetchone()
            if held + len(contents) > MAX_ITEMS:
                raise InputError(
                    f"A playlist holds at most {MAX_ITEMS:,} plays, so “{name}” has room for "
                    f"{max(MAX_ITEMS - held, 0):,} more: start another."
                )
            for position, content in enumerate(contents, last + 1):
                markup = Markup()
                if isinstance(content, Bookmark):
                    column, value = "play", _encoded(content)
                    markup = content.decision.markup if content.decision else markup
                else:
                    kind = "scene" if isinstance(content, EditedScene) else "drawing"
                    column, value = f"{kind}_id", _row(database, f"{kind}s", content.saved_id or 0)[0]
                database.execute(
                    f"INSERT INTO items (playlist_id, position, note, markup, {column}) "
                    "VALUES (?, ?, ?, ?, ?)",
                    (playlist_id, position, note, _encoded(markup), value),
                )
        return Playlist(playlist_id, name, held + len(contents))

    def add_once(self, playlist_name: str, saved: EditedScene | SavedDrawing) -> None:
        """As `add`, unless that playlist holds it already."""
        lists = [self.items(each.playlist_id) for each in self.playlists() if each.name == playlist_name]
        if all(item.content != saved for items in lists for item in items):
            self.add(playlist_name, [saved])

    def rename(self, playlist_id: int, name: str) -> None:
        name = _name(name)
        with self._writing() as database:
            _row(database, "playlists", playlist_id)
            taken = "SELECT 1 FROM playlists WHERE name = ? AND id != ?"
            if database.execute(taken, (name, playlist_id)).fetchone():
                raise InputError(f"There is already a playlist called “{name}”.")
            database.execute("UPDATE playlists SET name = ? WHERE id = ?", (name, playlist_id))

    def delete_playlist(self, playlist_id: int) -> Deleted:
        """Its saved scenes and drawn plays stay saved."""
        return self._delete("playlists", playlist_id, "playlist_id")

    def set_note(self, item_id: int, note: str, was: str) -> str:
        """Replace the note that read `was`, and return it. If it has changed since, both are kept."""
        note = _note(note)
        with self._writing() as database:
            now = _row(database, "items", item_id)[3]
            if now not in (was, note):
                note = f"{now}\n{note}".strip()
            database.execute("UPDATE items SET note = ? WHERE id = ?", (note, item_id))
        return note

    def change_markup(self, item_id: int, change: Callable[[Markup], Markup]) -> None:
        """`change` is given the item's markup as it is now, so another tab's edits are kept."""
        with self._writing() as database:
            text = _encoded(change(_decoded(_row(database, "items", item_id)[-1], Markup)))
            try:
                msgspec.json.decode(text, type=Markup)  # its limits are checked only as it is read
            except msgspec.ValidationError as error:
                raise InputError(f"That change cannot be saved: {error}.") from None
            database.execute("UPDATE items SET markup = ? WHERE id = ?", (text, item_id))

    def move(self, item_id: int, places: int) -> None:
        """Later in its playlist by `places`, or earlier if negative."""
        with self._writing() as database:
            playlist_id = _row(database, "items", item_id)[1]
            rows = database.execute(
                "SELECT id FROM items WHERE playlist_id = ? ORDER BY position, id", (playlist_id,)
            )
            order = [row[0] for row in rows]
            at = order.index(item_id)
            order.insert(max(at + places, 0), order.pop(at))
            database.executemany("UPDATE items SET position = ? WHERE id = ?", enumerate(order))

    def remove(self, item_id: int) -> Deleted:
        return self._delete("items", item_id)

    def restore(self, deleted: Deleted) -> None:
        """Undo a deletion, with its notes and its places in playlists. A name taken since gets a number."""
        with self._writing() as database:
            for table, (row_id, *values) in deleted.rows:
                if table != "items":
                    taken = f"SELECT 1 FROM {table} WHERE name = ?"
                    names = _numbered(values[0])
                    values[0] = next(
                        name for name in names if not database.execute(taken, (name,)).fetchone()
                    )
                # An item whose playlist, scene or drawing has gone since would have gone with it.
                with suppress(sqlite3.IntegrityError):
                    database.execute(
                        f"INSERT INTO {table} VALUES (?{', ?' * len(values)})", (row_id, *values)
                    )

    def _writing(self) -> AbstractContextManager[sqlite3.Connection]:
        self._before_change()
        return transaction(self.path, writing=True)

    def _save(
        self, table: str, source: EditedScene | SavedDrawing, title: str, content: object, copy: bool
    ) -> tuple:
        """The row that now holds `content`. `source` has its note, and says what it was opened from."""
        name, note, text = _name(title), _note(source.note), _encoded(content)
        with self._writing() as database:
            old = database.execute(f"SELECT * FROM {table} WHERE id = ?", (source.saved_id,)).fetchone()
            replaces = not copy and old and _version(*old[1:]) == source.saved_version
            row_id = source.saved_id if replaces else None
            for numbered in _numbered(name):
                found = database.execute(f"SELECT * FROM {table} WHERE name = ?", (numbered,)).fetchone()
                if found is None or found[0] == row_id:
                    break
                if found[2:] == (note, text) and not (copy or row_id):
                    return found
            stored = database.execute(
                f"INSERT INTO {table} VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE "
                "SET name = excluded.name, note = excluded.note, content = excluded.content",
                (row_id, numbered, note, text),
            )
            return _row(database, table, row_id or stored.lastrowid or 0)

    def _delete(self, table: str, row_id: int, item_column: str = "") -> Deleted:
        """`item_column` is the one by which items point at rows of `table`."""
        with self._writing() as database:
            rows = [
                (table, row) for row in database.execute(f"SELECT * FROM {table} WHERE id = ?", (row_id,))
            ]
            if item_column:
                items = database.execute(f"SELECT * FROM items WHERE {item_column} = ?", (row_id,))
                rows += [("items", row) for row in items]
            database.execute(f"DELETE FROM {table} WHERE id = ?", (row_id,))
        return Deleted(rows)


def _numbered(name: str) -> Iterator[str]:
    """`name`, then "name (2)" and so on, within the limit of a name."""
    yield name
    for number in count(2):
        yield f"{name[: MAX_NAME - len(f' ({number})')]} ({number})"


def _row(database: sqlite3.Connection, table: str, row_id: int) -> tuple:
    found = database.execute(f"SELECT * FROM {table} WHERE id = ?", (row_id if abs(row_id) < 2**63 else 0,))
    if row := found.fetchone():
        return row
    raise LibraryError(f"That {table.removesuffix('s')} is not in this library: it may have been deleted.")


def _items(database: sqlite3.Connection, column: str, value: int) -> list[Item]:
    rows = database.execute(
        "SELECT items.id, items.note, markup, play, scenes.*, drawings.* FROM items "
        "LEFT JOIN scenes ON scene_id = scenes.id LEFT JOIN drawings ON drawing_id = drawings.id "
        f"WHERE {column} = ? ORDER BY position, items.id",
        (value,),
    )
    return [
        Item(item_id, note, _content(*columns), _decoded(markup, Markup))
        for item_id, note, markup, *columns in rows
    ]


def _scene(scene_id: int, name: str, note: str, content: str) -> EditedScene:
    edited, original, taken, scripted, *later = msgspec.structs.astuple(_decoded(content, _StoredScene))
    version = _version(name, note, content)
    return EditedScene(original or edited, edited, name, taken, scripted, note, scene_id, version, *later)


def _drawing(drawing_id: int, name: str, note: str, content: str) -> SavedDrawing:
    drawing = replace(_decoded(content, Drawing), title=name)
    return SavedDrawing(drawing, note, drawing_id, _version(name, note, content))


def _content(play: str | None, *joined: Any) -> Content:
    """An item's, from its `play` and the columns of its scene and its drawing. Two of the three are null."""
    scene, drawing = joined[:4], joined[4:]
    if play:
        return _decoded(play, Bookmark)
    return _scene(*scene) if scene[0] else _drawing(*drawing)


def _version(name: str, note: str, content: str) -> str:
    return f"{zlib.crc32(msgspec.json.encode((name, note, content))):08x}"


def _encoded(content: object) -> str:
    return msgspec.json.encode(content).decode()


def _decoded(content: str, kind: type[_Stored]) -> _Stored:
    try:
        return msgspec.json.decode(content, type=kind)
    except msgspec.DecodeError as error:
        raise LibraryError(f"A saved play or scene is damaged: {error}.") from None


def _name(text: str) -> str:
    if name := " ".join(_checked(text, MAX_NAME, "name").split()):
        return name
    raise InputError("Give it a name first.")


def _note(text: str) -> str:
    return _checked(text, MAX_NOTE, "note").strip()


def _checked(text: str, limit: int, what: str) -> str:
    if len(text) > limit:
        raise InputError(f"A {what} may have at most {limit:,} letters; this one has {len(text):,}.")
    return text.encode(errors="replace").decode()  # half an emoji is no UTF-8, which SQLite needs
