"""`qball sportscode`."""

from pathlib import Path
from typing import Annotated

import typer

from qball.cli.console import say


def sportscode(
    out: Annotated[Path, typer.Option(metavar="FILE", help="An .xml file.", readable=False)],
    game_id: Annotated[
        str | None, typer.Argument(metavar="[GAME_ID]", help="Not needed for a playlist of one game.")
    ] = None,
    playlist: Annotated[
        str | None, typer.Option(metavar="NAME", help="Its plays, rather than the game's events.")
    ] = None,
) -> None:
    """Write a game's events, or a playlist, as Sportscode XML timed on your video."""
    from qball.analysis.wording import counted
    from qball.api.film import written
    from qball.library.store import Library

    if game_id is None and playlist is None:
        raise typer.BadParameter("name a game, or give --playlist.")
    timeline = written(Library(), game_id, playlist, out)
    for caution in timeline.cautions():
        say(caution)
    say(f"Wrote {counted(len(timeline.placed), 'clip')} to {out}.")
