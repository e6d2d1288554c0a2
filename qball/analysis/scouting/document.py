"""A report as plain data, which the Scout page and the saved file both show.

Every string is text, never markup. A `link` is an address within the app, such as `Moment.link` gives,
or "" where there is nothing to open.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

Tone = Literal["", "hot", "cold"]  # clearly above, or clearly below, what it is compared with


@dataclass(frozen=True)
class Figure:
    """A number or a few words, with what stands behind them."""

    text: str
    count: str = ""  # "212 plays"
    interval: str = ""  # "0.94 to 1.12"
    link: str = ""
    tone: Tone = ""
    beside: str = ""  # a second reading of the same plays: "1.04 earned"

    @property
    def evidence(self) -> list[str]:
        return [each for each in (self.interval, self.count, self.beside) if each]


Text = str | Figure | Sequence[str | Figure]  # a sequence's parts are joined with nothing between them


@dataclass(frozen=True)
class Paragraph:
    text: Text
    is_note: bool = False  # small print


@dataclass(frozen=True)
class Sentences:
    """A numbered list."""

    items: Sequence[Text]


@dataclass(frozen=True)
class Column:
    title: str
    is_text: bool = False  # aligned left; numbers are aligned right
    hint: str = ""


@dataclass(frozen=True)
class Table:
    """Each row's first cell is its heading. A table with no rows is left out."""

    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Text]]
    note: Text = ""
    total: Sequence[Text] = ()  # a last row, set apart
    lead: Text = ""  # what to make of it, under its title


@dataclass(frozen=True)
class Card:
    title: Text
    subtitle: str = ""
    verdict: Text = ""
    facts: Sequence[tuple[str, Text]] = ()


@dataclass(frozen=True)
class Cards:
    cards: Sequence[Card]


@dataclass(frozen=True)
class Chart:
    """A subclass adds its data, and registers a drawing with `qball.figures.report.svg.draw`."""

    title: str
    note: Text


@dataclass(frozen=True)
class Row:
    """Blocks side by side where there is room, and otherwise one under another."""

    blocks: Sequence["Block"]


Block = Paragraph | Sentences | Table | Cards | Chart | Row


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    sentences: Sequence[Text]  # the opening, which a coach could read aloud
    sections: Sequence[Section]
    notice: str = ""  # what must be known before anything else: scripted plays, or games left out


def parts_of(text: Text) -> Sequence[str | Figure]:
    return [text] if isinstance(text, str | Figure) else text


def plain_text(text: Text) -> str:
    """The words alone, without counts, intervals or links."""
    return "".join(part if isinstance(part, str) else part.text for part in parts_of(text))


def tables_of(document: Document) -> Iterator[tuple[str, Table]]:
    """Each table that has rows, with its title or else its section's."""
    for section in document.sections:
        for block in section.blocks:
            for each in block.blocks if isinstance(block, Row) else [block]:
                if isinstance(each, Table) and each.rows:
                    yield each.title or section.title, each
