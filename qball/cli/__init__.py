"""The `qball` command. It exits with 0 on success, 1 where any input was refused, and 2 for wrong usage.

Every module here is imported to print the help, so each imports its heavy libraries inside its commands.
"""

import atexit
import gc
import io
import sys

import typer

from qball.cli import app, exporting, games, importing, modelling, reporting, simulating, sportscode
from qball.cli.console import say
from qball.errors import OUT_OF_MEMORY, QBallError, is_out_of_memory

_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # at the default of 700, collection takes a tenth of a command

cli = typer.Typer(
    help="Replay NBA tracking, drag the players, and see what every option is worth. "
    "With no command, open the dashboard.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
cli.command("app")(app.app)
cli.command("import")(importing.import_)
cli.command("fetch")(importing.fetch)
cli.command("games")(games.games)
cli.command("train")(modelling.train)
cli.command("evaluate")(modelling.evaluate)
cli.command("score")(modelling.score)
cli.command("simulate")(simulating.simulate)
cli.command("export")(exporting.export)
cli.command("report")(reporting.report)
cli.command("sportscode")(sportscode.sportscode)


@cli.callback()
def _options(version: bool = typer.Option(False, "--version", help="Show the version.")) -> None:
    """`main` answers --version; this lists it in the help."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # escape what the terminal cannot show
            stream.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:]
    if arguments == ["--version"]:
        from importlib.metadata import version

        typer.echo(f"Q-Ball {version('qball')}")
        return
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments.insert(0, "app")
    if arguments[0] not in ("app", "train"):  # those run for long, and their memory matters more
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)  # skips the final collection: the process is about to exit
    try:
        if arguments == ["games"]:  # there is nothing to parse, and typer's parser takes a third of its time
            games.games()
            raise SystemExit(0)
        cli(arguments, prog_name="qball")
    except Exception as error:
        if not (isinstance(error, QBallError) or is_out_of_memory(error)):
            raise
        say(str(error) if isinstance(error, QBallError) else OUT_OF_MEMORY)
        raise SystemExit(1) from None
