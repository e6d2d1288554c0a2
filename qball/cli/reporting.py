"""`qball report`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from qball.cli.console import progress_bar, say


class Kind(StrEnum):
    TEAM = "team"
    GAME = "game"


def report(
    kind: Annotated[Kind, typer.Argument(metavar="team|game")],
    which: Annotated[str, typer.Argument(metavar="TEAM|GAME_ID", help="Such as GSW, or 0021500177.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="An .html file.", readable=False)],
    recent: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Only a team's last N games.")
    ] = None,
    app: Annotated[
        str, typer.Option(metavar="URL", help="The Q-Ball that its links open, if not this computer's.")
    ] = "",
) -> None:
    """Write a scouting report on a team, or a report on a game, as one HTML file."""
    from qball.analysis.links import APP
    from qball.api import reports

    with progress_bar("Scoring") as progress:
        made = reports.report(kind.value, which, out, recent=recent, app=app or APP, progress=progress)
    if made.document.notice:
        say(made.document.notice)
    say(f"Wrote “{made.document.title}” to {out}.")
