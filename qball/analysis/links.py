"""The codec between a page's state and the query of its address.

A state is a frozen dataclass whose fields all have defaults. Each field is one parameter, and a field that
is itself such a dataclass adds its own. Defaults are left out. A tuple's items are joined by `_`,
and so write their own as `~`.
"""

import base64
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, is_dataclass, replace
from functools import lru_cache
from typing import Any, TypeVar, get_type_hints
from urllib.parse import parse_qsl, urlsplit

import msgspec

from qball.errors import InputError

State = TypeVar("State")
APP = "http://localhost:8501"  # where `qball app` listens unless it is told otherwise
LINK_FORMAT = 1  # of what is `packed`
_MAX_PACKED_BYTES = 2**16  # once unpacked; a replayed frame with its edits is about 6,000
_LARGEST = 2**53  # no id or measure is this large, and NumPy overflows on much larger ones


@dataclass(frozen=True, eq=False)
class Param:
    """In `Annotated`: the parameter's name where it is not the field's, and words for some of its values."""

    name: str = ""
    words: Mapping[Any, str] = field(default_factory=dict)


def query_of(link: str) -> dict[str, str]:
    """The parameters of an address. The last of repeated ones counts, and empty ones do not."""
    return dict(parse_qsl(urlsplit(link).query))


def to_query(state: Any) -> dict[str, str]:
    query: dict[str, str] = {}
    for name, default, _, param in _parameters(type(state)):  # type: ignore[arg-type]
        if is_dataclass(value := getattr(state, name)):
            query |= to_query(value)
        elif value != default:
            query[param.name] = param.words.get(value) or _text(value)
    return query


def from_query(kind: type[State], query: Mapping[str, str]) -> tuple[State, list[str]]:
    """The state, and a sentence on each parameter that could not be read and so has its default."""
    state: Any = kind()
    problems: list[str] = []
    for name, default, hint, param in _parameters(kind):  # type: ignore[arg-type]
        if is_dataclass(default):
            part, its_problems = from_query(type(default), query)
            state, problems = replace(state, **{name: part}), problems + its_problems
        elif text := query.get(param.name):
            try:
                state = replace(state, **{name: _value(text, hint, param, isinstance(default, tuple))})
            except (msgspec.ValidationError, InputError):
                problems.append(f"This link is incomplete or damaged: “{param.name}={text[:40]}” is ignored.")
    return state, problems


def packed(content: Any) -> str:
    """Whatever has a JSON form, as the text of one parameter."""
    text = base64.urlsafe_b64encode(zlib.compress(msgspec.json.encode(content), 9)).decode()
    return f"{LINK_FORMAT}.{text.rstrip('=')}"


def unpacked(text: str, kind: Any, what: str) -> Any:
    """The `kind` that was `packed`. An error calls it `what`."""
    version, _, encoded = text.partition(".")
    if version.isdecimal() and len(version) < 4 and int(version) > LINK_FORMAT:
        raise InputError("This link is from a newer Q-Ball: upgrade to open it.")
    try:
        unpacker = zlib.decompressobj()
        content = unpacker.decompress(base64.urlsafe_b64decode(encoded + "=="), _MAX_PACKED_BYTES)
        return msgspec.json.decode(content if unpacker.eof else b"", type=kind)
    except (ValueError, zlib.error, msgspec.DecodeError):
        raise InputError(f"This link is incomplete or damaged, so its {what} cannot be opened.") from None


def _text(value: Any) -> str:
    if isinstance(value, tuple):
        return "_".join(_text(item).replace("_", "~") for item in value)
    if isinstance(value, float):
        return f"{round(value, 2):g}"
    return str(int(value) if isinstance(value, bool) else value)


def _value(text: str, hint: Any, param: Param, is_tuple: bool) -> Any:
    for value, word in param.words.items():
        if word.casefold() == text.casefold():  # people type "gsw"
            return value
    given = [item.replace("~", "_") for item in text.split("_")] if is_tuple else text
    value = msgspec.convert(given, hint, strict=False)
    numbers = [item for item in (value if is_tuple else [value]) if isinstance(item, int | float)]
    if not all(abs(number) < _LARGEST for number in numbers):  # NaN fails this too
        raise InputError("not a usable number")
    return value


@lru_cache(maxsize=64)  # a page's script makes its class anew at every run
def _parameters(kind: Any) -> list[tuple[str, Any, Any, Param]]:
    """Each field's name, default, type and parameter. Cached, because a report makes hundreds of links."""
    found, defaults = [], kind()
    for name, hint in get_type_hints(kind, include_extras=True).items():
        param = next((note for note in getattr(hint, "__metadata__", ()) if isinstance(note, Param)), Param())
        found.append((name, getattr(defaults, name), hint, replace(param, name=param.name or name)))
    return found
