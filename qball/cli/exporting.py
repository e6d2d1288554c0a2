"""`qball export`."""

from pathlib import Path
from typing import Annotated

import typer

from qball.api import exports
from qball.cli.console import progress_bar, say
from qball.library.store import Library


def export(
    table: Annotated[str, typer.Argument(metavar="|".join(exports.TABLES))],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .csv or .parquet file.", readable=False)],
) -> None:
    """Write a table of the library's games."""
    from qball.library.tables import SUFFIXES, write_parts

    if table not in exports.TABLES:
        raise typer.BadParameter(f"choose a table from {', '.join(exports.TABLES)}.")
    if out.suffix.lower() == ".xml":
        raise typer.BadParameter("`qball sportscode` writes Sportscode XML.", param_hint="--out")
    if out.suffix.lower() not in SUFFIXES:
        raise typer.BadParameter(f"the name must end in {' or '.join(SUFFIXES)}.", param_hint="--out")
    library = Library()
    damaged: list[str] = []
    with progress_bar("Exporting") as progress:
        rows = write_parts(exports.parts(table, library, damaged.append, progress), out)
    for reason in filter(None, [*damaged, exports.caveat(table)]):
        say(reason)
    advice = " The library has no games: add some with `qball fetch` or `qball import`."
    say(f"Wrote {rows:,} rows to {out}.{'' if library.games() else advice}")
    if damaged:
        raise typer.Exit(1)
