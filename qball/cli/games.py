"""`qball games`: list, check and remove games."""

import sys
from collections.abc import Sequence
from typing import Annotated

import msgspec
import typer

from qball.cli.console import printable, say
from qball.library.quality import minutes, quality_report, rate, summary
from qball.library.store import GameInfo, Library
from qball.readers.catalogue import public_games
from qball.readers.league import game_id_of


def games(
    game_id: Annotated[
        str | None, typer.Argument(metavar="[GAME_ID]", help="Show its quality report.")
    ] = None,
    remove: Annotated[list[str] | None, typer.Option(metavar="GAME_ID", help="Remove this game.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Remove without asking at the terminal.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Read every stored byte, to find damage.")] = False,
    public: Annotated[bool, typer.Option("--public", help="List the games that can be fetched.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with the quality reports.")] = False,
) -> None:
    """List the library's games, or remove some."""
    library = Library()
    if remove:
        for unwanted in map(game_id_of, remove):
            if yes or not sys.stdin.isatty() or typer.confirm(f"Remove game {unwanted}?", err=True):
                library.remove(unwanted)
                say(f"Removed game {unwanted}.")
        return
    if public:
        rows = [(game.game_id, game.date, f"{game.away} at {game.home}") for game in public_games().values()]
        _print_table([("GAME", "DATE", "TEAMS"), *rows])
        return
    listed = [library.info(game_id_of(game_id))] if game_id else library.games()
    damaged = {} if game_id else library.damaged(thorough=check)
    listed = [info for info in listed if info.game_id not in damaged]
    if as_json:
        typer.echo(msgspec.json.format(msgspec.json.encode(listed)))
    elif game_id:
        _print_report(listed[0])
    elif listed:
        head = ("GAME", "DATE", "TEAMS", "TRACKED", "FRAMES", "POSSESSIONS", "PLAY-BY-PLAY")
        _print_table([head, *map(_row, listed)])
    elif not damaged:
        say(f"There are no games in {library.folder}. Add some with `qball fetch` or `qball import`.")
    for reason in damaged.values():
        say(reason)
    if damaged:
        raise SystemExit(1)


def _row(info: GameInfo) -> tuple[str, ...]:
    tracked, logged = minutes(info.tracked_seconds), "yes" if info.has_play_by_play else "no"
    return (
        info.game_id,
        info.date or "unknown",
        info.matchup,
        tracked,
        rate(info),
        str(info.possessions),
        logged,
    )


def _print_report(info: GameInfo) -> None:
    typer.echo(printable(f"{info.game_id} {info.title}\n{summary(info)}"))
    for heading, lines in quality_report(info).items():
        typer.echo(f"\n{heading}")
        _print_table([("", *line) for line in lines.items()])


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    typer.echo(printable("\n".join(lines)))
