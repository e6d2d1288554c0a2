"""Whether ball screens that are drawn as in Draw are played in the coverage that was asked for."""

import numpy as np
import pandas as pd
from msgspec.structs import replace

from qball import court
from qball.analysis.drawing.outcomes import shows_coverage
from qball.analysis.drawing.reads import ball_screen
from qball.analysis.drawing.routes import play_of, timed
from qball.analysis.drawing.starts import from_set, starting_sets
from qball.analysis.drawing.tracing import from_playbook, playbook_titles
from qball.analysis.edits import spots_in
from qball.drawing import Drawing, Stroke
from qball.models.bundle import load_model
from qball.models.model import Model
from qball.simulation.engine import no_pause
from qball.simulation.play import COVERAGES
from qball.simulation.script import Scripts
from qball.simulation.stepper import Stepper

ENDINGS = ("roll", "pop", "kick", "handler's shot", "none")


def drawn_screen(random: np.random.Generator, ending: str) -> Drawing:
    """From any formation, a big screens on either side of the handler's man, and then rolls or pops."""
    drawing = from_set(random.choice([name for name, each in starting_sets().items() if not each.inbound]))
    spots, screener, between = spots_in(drawing.scene), int(random.choice([3, 4])), random.uniform
    inwards = np.exp(1j * np.angle(court.RIM_SPOT - spots[0]))
    across = inwards * 1j * random.choice([-1, 1])
    screen = spots[5] + between(2, 4) * across - between(-0.5, 2) * inwards
    past = screen + between(1, 3) * across - between(2.5, 4) * inwards
    wide = screen + between(4.5, 7) * across + between(0, 3) * inwards
    end = wide + between(-3, 3) * across + between(3, 10) * inwards
    rolled = court.RIM_SPOT + between(2, 5) * np.exp(1j * between(-1.3, 1.3))
    popped = screen - between(7, 11) * across + between(0, 2) * inwards

    def path(*points: complex) -> list[tuple[float, float]]:
        return [(round(float(each.real), 1), round(float(np.clip(each.imag, 1, 49)), 1)) for each in points]

    strokes = [
        Stroke("screen", screener, path(screen)),
        Stroke("run", 0, path(past, wide, end)),
        Stroke("run", screener, path(popped if ending == "pop" else rolled)),
    ]
    receiver = {"roll": screener, "pop": screener, "kick": int(random.choice([1, 2]))}.get(ending)
    steps = [strokes] if receiver is None else [strokes, [Stroke("pass", receiver)]]
    return replace(drawing, title=ending, steps=steps, shot=ending != "none")


def drawn_screens(count: int, seed: int) -> list[Drawing]:
    random = np.random.default_rng(seed)
    return [drawn_screen(random, ENDINGS[index % len(ENDINGS)]) for index in range(count)]


def named_shares(model: Model, drawings: list[Drawing], runs: int) -> pd.DataFrame:
    """A row for each drawing: the share of all its runs in which each coverage is named."""
    plays, shares = list(map(play_of, drawings)), {}
    for coverage in COVERAGES:
        scripts = Scripts.of([replace(play, coverage=coverage) for play in plays])
        paths = Stepper(model, scripts, runs, seed=0, sampled=True).finish(no_pause)
        shares[coverage] = shows_coverage(coverage, paths).reshape(-1, runs).mean(axis=1)
    return pd.DataFrame(shares, [drawing.title for drawing in drawings])


def main() -> None:
    model, drawings = load_model(), drawn_screens(100, seed=7)
    shares = named_shares(model, drawings, runs=5)
    shares = pd.concat([shares.groupby(level=0).mean(), shares.mean().to_frame("all").T])
    playbook = [each for each in map(from_playbook, playbook_titles()) if ball_screen(timed(each))]
    print(pd.concat([shares, named_shares(model, playbook, runs=50)]).to_string(float_format="{:.0%}".format))


if __name__ == "__main__":
    main()
