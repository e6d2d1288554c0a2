"""`qball train`, `qball evaluate` and `qball score`."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from qball.cli.console import progress_bar, say


def train(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the bundle.", readable=False)],
    more_tests: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
    recipe: Annotated[Literal["default", "paper"], typer.Option(help="The critic's settings.")] = "default",
    seed: Annotated[int, typer.Option(metavar="N", min=0, max=2**32 - 1)] = 0,
    test: Annotated[
        list[str] | None, typer.Option(metavar="GAME_ID...", help="More games to hold out.")
    ] = None,
) -> None:
    """Fit a model to the library's games."""
    from qball.api import modelling

    if more_tests and not test:  # an option takes one value, so the ids after the first arrive as arguments
        raise typer.BadParameter(f"unexpected argument {more_tests[0]}.")
    damaged: list[str] = []
    with progress_bar("Training") as progress:
        held_out = [*(test or ()), *(more_tests or ())]
        card = modelling.train(out, recipe, seed, held_out, progress=progress, on_damage=damaged.append)
    if card.evaluation:
        typer.echo(_summary(card.evaluation), err=True)
    if card.no_skill:
        say(f"{card.no_skill} So it gives no verdicts and no ratings.")
    say(f"Wrote the model to {out}. Set QBALL_MODEL to that folder to use it.")
    _name_damaged(damaged)


def evaluate(as_json: Annotated[bool, typer.Option("--json", help="Print every figure.")] = False) -> None:
    """Measure the model on the library's games that it has not seen."""
    from qball.api import modelling

    damaged: list[str] = []
    with progress_bar("Evaluating") as progress:
        figures = modelling.evaluate(progress=progress, on_damage=damaged.append)
    typer.echo(json.dumps(figures) if as_json else _summary(figures))
    _name_damaged(damaged)


def score(
    scene: Annotated[Path, typer.Argument(metavar="SCENE.json", readable=False)],
    explain: Annotated[
        str | None, typer.Option(metavar="OPTION", help="Add SHAP parts for shoot, hold or pass:INDEX.")
    ] = None,
    versus: Annotated[
        str | None, typer.Option(metavar="OPTION", help="Explain the gap to this other option.")
    ] = None,
    q_ball: Annotated[bool, typer.Option("--q-ball", help="Explain Q-Ball, not expected points.")] = False,
) -> None:
    """Print each option's probability and worth, for a scene or a list of them."""
    from qball.analysis.options import OPTION_FORMS, OPTIONS
    from qball.api import scoring

    for flag, option in {"--explain": explain, "--versus": versus}.items():
        if option not in (None, *OPTIONS):
            raise typer.BadParameter(f"{option!r} is not an option; use {OPTION_FORMS}.", param_hint=flag)
    if explain is not None:
        answer = scoring.explain(
            scene, explain, versus=versus, measure="q_ball" if q_ball else "expected_points"
        )
    elif versus or q_ball:
        raise typer.BadParameter("--versus and --q-ball go with --explain.")
    else:
        answer = scoring.score(scene)
    typer.echo(json.dumps(answer, indent=2))


def _name_damaged(reasons: list[str]) -> None:
    for reason in reasons:
        say(f"Left out: {reason}")
    if reasons:
        raise typer.Exit(1)


def _summary(figures: dict[str, Any]) -> str:
    lines = [
        f"Unseen games: {len(figures['games'])}, with {figures['frames']:,} half-court frames. "
        + ("Brackets are 95% intervals." if len(figures["games"]) > 1 else "Intervals need more games."),
        "",
        f"{'Log loss':<14}{'overall':>9}{'actions':>9}{'passes':>9}   gain",
    ]
    for name, losses in figures["log_loss"].items():
        gain = _measured(figures["gain"][name], "gain", ".1%") if name in figures["gain"] else ""
        lines.append(f"{name:<14}{''.join(f'{loss:9.3f}' for loss in losses.values())}   {gain}".rstrip())
    errors = figures["calibration"]
    lines += [
        f"Right receiver ranked first: {figures['receiver_ranked_first']:.1%}. "
        f"Calibration error: shot {errors['shot']['error']:.3f}, pass {errors['pass']['error']:.3f}.",
        "",
        f"{'Points':<14}{'count':>9}   {'skill':<28}{'slope':<24}bias",
    ]
    value = figures["value"]
    taken = {f"{kind} taken": scores for kind, scores in value["taken"].items()}
    rows = {"shot quality": value["shots"], "all frames": value["frames"], **taken}
    for name, scores in (rows | {"pass, earned": value["passes_earned"]}).items():
        if scores["count"]:
            skill, slope = _measured(scores, "skill", ".2%"), _measured(scores, "slope", ".2f")
            lines.append(f"{name:<14}{scores['count']:9,}   {skill:<28}{slope:<24}{scores['bias']:+.3f}")
        else:
            lines.append(f"{name:<14}{0:9}   no known results: add play-by-play")
    return "\n".join(lines + _movement_lines(figures["movement"]))


def _movement_lines(figures: dict[str, Any]) -> list[str]:
    if not figures:
        return ["", "Movement: no possession is tracked for long enough to measure it."]
    quoted = (1, 3, 7)
    seconds = "".join(f"{figures['seconds'][beat]:7.2f} s" for beat in quoted)
    lines = ["", f"{'Feet from the real defenders':<30}{seconds}   left open by 10 ft"]
    for name, feet in figures["feet"].items():
        errors = "".join(f"{feet[beat]:9.2f}" for beat in quoted)
        lines.append(f"{name.replace('_', ' '):<30}{errors}   {figures['open_share'][name]:.1%}")
    real = figures["open_share"]["real"]
    return [
        *lines,
        f"Given the real routes, from {figures['starts']:,} half-court moments. Real: {real:.1%}.",
    ]


def _measured(scores: dict[str, Any], name: str, form: str) -> str:
    low, high = scores[f"{name}_interval"]
    return f"{scores[name]:{form}}" + (f" [{low:{form}}, {high:{form}}]" if low < high else "")
