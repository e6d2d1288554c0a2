"""`qball import` and `qball fetch`."""

from pathlib import Path
from typing import Annotated

import typer

from qball.api import games
from qball.cli.console import progress_bar, report, say
from qball.readers.catalogue import CREDIT

Jobs = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Games at once. Default: one for each core.")
]


def import_(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH...", help="Files or folders.", readable=False)
    ] = None,
    play_by_play: Annotated[
        Path | None, typer.Option(help="A file or a folder, paired with games by id.", readable=False)
    ] = None,
    players: Annotated[
        Path | None, typer.Option(help="A table of names, heights, weights and positions.", readable=False)
    ] = None,
    jobs: Jobs = None,
) -> None:
    """Add tracking and play-by-play files to the library."""
    if not (paths or play_by_play or players):
        raise typer.BadParameter("name a file or a folder to import.", param_hint="PATH")
    with progress_bar("Importing") as progress:
        outcomes = games.import_games(paths or [], play_by_play, players, jobs, progress=progress)
    report(outcomes)


def fetch(
    game_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[GAME_ID]...", help="Like 0021500177.")
    ] = None,
    team: Annotated[str | None, typer.Option(help="Every public game of a team, like GSW.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every public game: about 4 GB.")] = False,
    source: Annotated[str | None, typer.Option(metavar="URL", help="A mirror to download from.")] = None,
    catalogue: Annotated[Path | None, typer.Option(help="The mirror's own list of games and hashes.")] = None,
    jobs: Jobs = None,
) -> None:
    """Download public games of 2015-16 into the library."""
    if not (game_ids or team or everything):
        raise typer.BadParameter("name games, or give --team or --all; `qball games --public` lists them.")
    say(CREDIT)
    with progress_bar("Fetching") as progress:
        outcomes = games.fetch(
            game_ids or [], team, everything, source, catalogue=catalogue, jobs=jobs, progress=progress
        )
    report(outcomes)
