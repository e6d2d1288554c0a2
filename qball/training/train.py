"""From a library of games to a measured model, top to bottom."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch

from qball.errors import ModelError
from qball.game import HOLD, PASSES, Game, Plays
from qball.library.outcomes import Progress
from qball.library.store import Library
from qball.models.bundle import encode_weights
from qball.models.card import FORMAT, Card
from qball.models.model import Model
from qball.models.networks import Networks
from qball.models.recipe import RECIPES
from qball.readers.league import known_players
from qball.training.decisions import Decisions, collect
from qball.training.evaluation import evaluate_model
from qball.training.fit_factors import fit_factors
from qball.training.fit_familiarity import fit_familiarity
from qball.training.fit_motion import fit_motion
from qball.training.fit_shots import fit_shots
from qball.training.fit_values import fit_values
from qball.training.loop import Fitting
from qball.training.split import split_games
from qball.training.traits import build_roster

_PERCENTILE_SAMPLE = 60_000


def read_decisions(library: Library, game_ids: Sequence[str], progress: Progress, title: str) -> Decisions:
    def games() -> Iterator[tuple[Game, Plays]]:
        for done, game_id in enumerate(game_ids, 1):
            yield library.load(game_id)
            progress(done, len(game_ids), title)

    return collect(games())


def train_model(library: Library, recipe: str, seed: int, test: Iterable[str], progress: Progress) -> Model:
    """Fit every part to the library's training games, and evaluate on its test games, if it has any."""
    if recipe not in RECIPES:
        raise ModelError(f"There is no recipe {recipe!r}: choose {' or '.join(RECIPES)}.")
    roles = split_games(
        [game.game_id for game in library.games() if game.has_play_by_play and not game.scripted], test
    )
    ids = {role: [game for game in roles if roles[game] == role] for role in ("train", "validation", "test")}
    training = read_decisions(library, ids["train"], progress, "Reading training games")
    validation = read_decisions(library, ids["validation"], progress, "Reading validation games")
    for role, data in (("training", training), ("validation", validation)):
        if not (len(data.where("regular", "half_court", "known")) and len(data.where("release", "attempt"))):
            raise ModelError(
                f"The {role} games hold no half-court play that ends in a shot. Import more games."
            )
    logs = [library.table(game_id, "play_by_play") for game_id in ids["train"]]
    roster, players = build_roster(known_players() | library.players(), training, logs)

    torch.manual_seed(seed)
    networks = Networks(RECIPES[recipe], roster).to("cuda" if torch.cuda.is_available() else "cpu")
    fitting = Fitting(networks, training, validation, np.random.default_rng(seed), progress)
    chosen = fit_factors(fitting, seed) | fit_motion(fitting) | fit_shots(fitting) | fit_values(fitting)
    fit_familiarity(fitting, seed)

    card = Card(FORMAT, encode_weights(networks)[1], recipe, seed, roles, players)  # type: ignore[arg-type]
    card.training = {
        "frames": len(training.where("regular")),
        "possessions": len(training.possessions),
        "shots": len(training.where("release")),
        "frequencies": _frequencies(training),
        **chosen,
    }
    model = Model(card, networks)
    card.percentiles = _percentiles(model, training, fitting.random)
    if ids["test"]:
        card.evaluation = evaluate_model(
            model, read_decisions(library, ids["test"], progress, "Reading test games")
        )
    return model


def _frequencies(training: Decisions) -> list[float]:
    """How often each option is taken in half-court play. Teammates have no order, so they share equally."""
    counts = (
        np.bincount(training.column("next_action")[training.where("regular", "half_court")], minlength=6)
        + 1.0
    )
    counts[PASSES] = counts[PASSES].mean()
    return (counts / counts.sum()).tolist()


def _percentiles(model: Model, training: Decisions, random: np.random.Generator) -> dict[str, list[float]]:
    rows = random.permutation(training.where("regular"))[:_PERCENTILE_SAMPLE]
    scores, taken = model.score(training.scenes[rows]), training.column("next_action")[rows]
    kinds = {
        "shoot": training.column("shoots")[rows],
        "pass": training.column("passes")[rows],
        "hold": taken == HOLD,
    }
    samples = {}
    for measure, values in (("expected_points", scores.option_points), ("q_ball", scores.q_ball)):
        samples[f"scene.{measure}"] = (scores.probability * values).sum(axis=1)
        for kind, chosen in kinds.items():
            samples[f"{kind}.{measure}"] = values[chosen, taken[chosen]] if chosen.any() else values.ravel()
    return {name: np.percentile(sample, np.arange(101)).round(4).tolist() for name, sample in samples.items()}
