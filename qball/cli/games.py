"""`qball games`: list, check and remove games."""

import sys
from collections.abc import Sequence
from typing import Annotated

import msgspec
import typer

from qball.cli.console import say
from qball.errors import LibraryError
from qball.league import game_id_of
from qball.library.quality import minutes, quality_report, rate, summary
from qball.library.store import GameInfo, Library
from qball.readers.catalogue import public_games
from qball.text import one_line


def games(
    game_ids: Annotated[
        list[str] | None, typer.Argument(metavar="[GAME_ID]...", help="Show their quality reports.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Remove the games named.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Remove without asking at the terminal.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Read every stored byte, to find damage.")] = False,
    public: Annotated[bool, typer.Option("--public", help="List the games that can be fetched.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with the quality reports.")] = False,
) -> None:
    """List the library's games, or remove some."""
    named = list(dict.fromkeys(map(game_id_of, game_ids or ())))
    if remove and not named:
        raise typer.BadParameter("name the games to remove.", param_hint="GAME_ID")
    if public and (named or check):
        raise typer.BadParameter("--public lists every game that can be fetched, and goes only with --json.")
    if public:
        _list_public(as_json)
        return
    problems = _remove(Library(), named, yes) if remove else _list(Library(), named, check, as_json)
    for problem in problems:
        say(problem)
    if problems:
        raise SystemExit(1)


def _remove(library: Library, game_ids: list[str], yes: bool) -> list[str]:
    """Returns an error message for each game that could not be removed."""
    problems = []
    for game_id in game_ids:
        if yes or not sys.stdin.isatty() or typer.confirm(f"Remove game {game_id}?", err=True):
            try:
                library.remove(game_id)
                say(f"Removed game {game_id}.")
            except LibraryError as error:
                problems.append(str(error))
    return problems


def _list(library: Library, named: list[str], check: bool, as_json: bool) -> list[str]:
    """Every game, or the reports of those named. Returns an error message for each damaged one."""
    damaged = library.damaged(thorough=check, game_ids=named or None)
    whole = [library.info(game_id) for game_id in named if game_id not in damaged]
    listed = whole if named else [info for info in library.games() if info.game_id not in damaged]
    if as_json:
        _print_json(listed)
    elif named:
        for info in listed:
            _print_report(info)
    elif listed:
        head = ("GAME", "DATE", "TEAMS", "TRACKED", "FRAMES", "POSSESSIONS", "PLAY-BY-PLAY")
        _print_table([head, *map(_row, listed)])
    elif not damaged:
        say(f"There are no games in {library.folder}. Add some with `qball fetch` or `qball import`.")
    return list(damaged.values())


def _list_public(as_json: bool) -> None:
    catalogue = list(public_games().values())
    if as_json:
        _print_json(catalogue)
    else:
        rows = [(game.game_id, game.date, f"{game.away} at {game.home}") for game in catalogue]
        _print_table([("GAME", "DATE", "TEAMS"), *rows])


def _print_json(records: Sequence[object]) -> None:
    typer.echo(msgspec.json.format(msgspec.json.encode(records)))


def _row(info: GameInfo) -> tuple[str, ...]:
    tracking = minutes(info.tracked_seconds), rate(info)
    logged = "yes" if info.has_play_by_play else "no"
    return info.game_id, info.date or "unknown", info.matchup, *tracking, str(info.possessions), logged


def _print_report(info: GameInfo) -> None:
    typer.echo(f"{info.game_id} {info.title}\n{summary(info)}")
    for heading, lines in quality_report(info).items():
        typer.echo(f"\n{heading}")
        _print_table([("", *line) for line in lines.items()])


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    typer.echo("\n".join(map(one_line, lines)))
