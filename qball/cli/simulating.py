"""`qball simulate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from qball.cli.console import progress_bar


def simulate(
    play: Annotated[Path, typer.Argument(metavar="PLAY.json", readable=False)],
    runs: Annotated[int | None, typer.Option(metavar="N", help="Of each play. Default: 200.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same answer.")] = 0,
) -> None:
    """Print where everyone goes and what it is worth, for a play or a list of them."""
    from qball.api import simulating
    from qball.simulation.play import DEFAULT_RUNS

    with progress_bar("Simulating") as progress:
        answer = simulating.simulate(play, DEFAULT_RUNS if runs is None else runs, seed, progress=progress)
    typer.echo(json.dumps(answer))
