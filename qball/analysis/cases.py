"""A what-if case: a scene as it was and as it has been edited. The presets, and a case as text for a link."""

from __future__ import annotations

import base64
import zlib
from functools import cache
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import force_setattr, replace

from qball.analysis.edits import ten_of
from qball.analysis.options import column_of
from qball.errors import InputError
from qball.paths import ASSETS
from qball.scene import LAGS, Scene, Scenes
from qball.text import one_line

LINK_FORMAT = 1
_MAX_TITLE_CHARACTERS = 200
_MAX_LINK_BYTES = 2**16  # unpacked; a replayed frame with its edits is about 6,000


class Case(msgspec.Struct, frozen=True):
    original: Scene
    edited: Scene
    title: str
    taken: str | None = None  # the option that the original's handler went on to take
    scripted: bool = False
    note: str = ""

    def __post_init__(self) -> None:
        force_setattr(self, "title", one_line(self.title, _MAX_TITLE_CHARACTERS))
        if self.taken is not None:
            column_of(self.taken, self.original.handler)

    @property
    def is_edited(self) -> bool:
        return self.edited != self.original

    @classmethod
    def of(cls, scene: Scene, title: str, **details: Any) -> Case:
        return cls(scene, scene, title, **details)


class _Preset(msgspec.Struct, forbid_unknown_fields=True):
    title: str
    note: str
    taken: str
    scene: Scene


class _Presets(msgspec.Struct):
    format: Literal[1]
    presets: dict[str, _Preset]


@cache
def presets() -> dict[str, Case]:
    """The scripted scenes of `assets/presets.toml`, by the names that links use."""
    listed = msgspec.toml.decode((ASSETS / "presets.toml").read_bytes(), type=_Presets).presets
    return {
        name: Case.of(preset.scene, preset.title, taken=preset.taken, scripted=True, note=preset.note)
        for name, preset in listed.items()
    }


class _Link(msgspec.Struct, array_like=True):
    original: Scene
    edited: Scene | None
    title: Annotated[str, msgspec.Meta(max_length=_MAX_TITLE_CHARACTERS)]
    taken: str | None
    scripted: bool


def to_link(case: Case) -> str:
    """The whole case but its note, as text that is safe in a URL. It needs no library to be opened."""
    edited = _short(case.edited) if case.is_edited else None
    content = msgspec.json.encode(_Link(_short(case.original), edited, case.title, case.taken, case.scripted))
    return f"{LINK_FORMAT}.{base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip('=')}"


def from_link(text: str) -> Case:
    version, _, packed = text.partition(".")
    if version.isascii() and version.isdecimal() and len(version) < 4 and int(version) > LINK_FORMAT:
        raise InputError("This link is from a newer Q-Ball: upgrade to open it.")
    try:
        unpacker = zlib.decompressobj()
        content = unpacker.decompress(base64.urlsafe_b64decode(packed + "=="), _MAX_LINK_BYTES)
        link = msgspec.json.decode(content if unpacker.eof else b"", type=_Link)
    except (ValueError, zlib.error, msgspec.DecodeError):
        raise InputError("This link is incomplete or damaged, so its scene cannot be opened.") from None
    return Case(link.original, link.edited or link.original, link.title, link.taken, link.scripted)


def _short(scene: Scene) -> Scene:
    """With any path that is finer than the models read cut down to what they do read."""
    paths = [*(player.path for player in ten_of(scene)), scene.ball.path if scene.ball else None]
    if all(len(path or ()) <= len(LAGS) for path in paths):
        return scene
    read = Scenes.of([scene]).scene(0)
    return replace(scene, offense=read.offense, defense=read.defense, ball=read.ball)
