"""Train and evaluate a model on a library of games."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from qball.errors import ModelError
from qball.game import PASSES, Game, Plays
from qball.league import known_players
from qball.library.outcomes import Progress
from qball.library.store import Library
from qball.models.bundle import encode_weights
from qball.models.card import FORMAT, Card
from qball.models.layers import one_thread
from qball.models.model import Model
from qball.models.movement.storage import encode_movement
from qball.models.networks import Networks
from qball.models.recipe import RECIPES
from qball.training.allowance import estimate_allowance
from qball.training.dataset import Dataset, collect
from qball.training.evaluation import OPTION_FLAGS, can_evaluate, evaluate_model
from qball.training.fit_factors import fit_factors
from qball.training.fit_formations import fit_formations
from qball.training.fit_motion import fit_motion
from qball.training.fit_movement import fit_movement
from qball.training.fit_out_of_distribution import fit_out_of_distribution
from qball.training.fit_shots import fit_shots
from qball.training.fit_values import fit_values
from qball.training.loop import Fitting
from qball.training.movement_data import Beats, collect_beats
from qball.training.movement_evaluation import evaluate_movement
from qball.training.split import Role
from qball.training.traits import build_roster
from qball.training.zone_counts import count_zones

_PERCENTILE_SAMPLE = 60_000


def read_dataset(library: Library, game_ids: Sequence[str], progress: Progress, title: str) -> Dataset:
    return collect(_games(library, game_ids, progress, title))


def read_beats(library: Library, game_ids: Sequence[str], progress: Progress) -> Beats:
    return collect_beats(_games(library, game_ids, progress, "Reading movement"), len(game_ids))


def _games(
    library: Library, game_ids: Sequence[str], progress: Progress, title: str
) -> Iterator[tuple[Game, Plays]]:
    for done, game_id in enumerate(game_ids, 1):
        yield library.load(game_id, keyed=True)
        progress(done, len(game_ids), title)


@one_thread()
def train_model(
    library: Library, roles: dict[str, Role], recipe: str, seed: int, progress: Progress
) -> Model:
    """Fit every part to the training games, and evaluate on the test games, if they hold enough play."""

    def read(role: Role) -> Dataset:
        return read_dataset(
            library, [g for g in roles if roles[g] == role], progress, f"Reading games: {role}"
        )

    training, validation = read("train"), read("validation")
    test = read("test") if "test" in roles.values() else None
    for role, data in (("training", training), ("validation", validation)):
        if not (
            len(data.where("on_beat", "half_court", "known")) and len(data.where("shot_release", "attempt"))
        ):
            raise ModelError(
                f"The {role} games hold no half-court play that ends in a shot. Import more games."
            )
    logs = [library.table(game_id, "play_by_play", keyed=True) for game_id in training.game_ids]
    roster, players = build_roster(known_players() | library.players(), training, logs)
    games = (library.load(game_id, keyed=True) for game_id in training.game_ids)
    zone_counts = count_zones(roster.player_ids, training, games)

    torch.manual_seed(seed)
    networks = Networks(RECIPES[recipe], roster).to("cuda" if torch.cuda.is_available() else "cpu")
    fitting = Fitting(networks, training, validation, np.random.default_rng(seed), progress)
    chosen = fit_factors(fitting, seed) | fit_motion(fitting)
    # A separate random stream, so that a change to either half leaves the other's draws as they were.
    fitting = replace(fitting, random=np.random.default_rng([seed, 1]))
    chosen |= fit_shots(fitting) | fit_values(fitting)
    fit_out_of_distribution(fitting, seed)

    card = Card(FORMAT, encode_weights(networks)[1], recipe, seed, roles, players, zone_counts=zone_counts)
    card.training = {
        "frames": len(training.where("on_beat")),
        "possessions": len(training.possessions),
        "shots": len(training.where("shot_release")),
        "frequencies": _frequencies(training),
        **chosen,
    }
    card.formations = fit_formations(training, seed)
    card.settings, card.allowance = networks.recipe, 0.0
    card.allowance, estimate = estimate_allowance(Model(card, networks), training, validation)
    card.training |= estimate
    card.percentiles = _percentiles(Model(card, networks), training, fitting.random)
    movement = fit_movement(read_beats(library, training.game_ids, progress), roster, seed, progress)
    card.movement = encode_movement(movement)[1]
    model = Model(card, networks, movement)
    if test is not None and can_evaluate(test):
        card.evaluation = evaluate_whole(model, library, test, progress)
    return model


def evaluate_whole(model: Model, library: Library, test: Dataset, progress: Progress) -> dict[str, Any]:
    """Every figure of a model on the games of `test`, which are read again for their movement."""
    figures = evaluate_model(model, test)
    return figures | {
        "movement": evaluate_movement(model.movement, read_beats(library, test.game_ids, progress))
    }


def _frequencies(training: Dataset) -> list[float]:
    """How often each option is taken in half-court play. Teammates have no order, so they share equally."""
    taken = training.column("next_action")[training.where("on_beat", "half_court")]
    counts = np.bincount(taken, minlength=6) + 1.0
    counts[PASSES] = counts[PASSES].mean()
    return (counts / counts.sum()).tolist()


def _percentiles(model: Model, training: Dataset, random: np.random.Generator) -> dict[str, list[float]]:
    rows = random.permutation(training.where("on_beat"))[:_PERCENTILE_SAMPLE]
    scores, taken = model.score(training.scenes[rows]), training.column("next_action")[rows]
    kinds = {kind: training.column(flag)[rows] for kind, flag in OPTION_FLAGS.items()}
    samples = {}
    for measure, values in (("expected_points", scores.option_points), ("q_ball", scores.q_ball)):
        samples[f"scene.{measure}"] = (scores.probability * values).sum(axis=1)
        for kind, chosen in kinds.items():
            samples[f"{kind}.{measure}"] = values[chosen, taken[chosen]] if chosen.any() else values.ravel()
    return {name: np.percentile(sample, np.arange(101)).round(4).tolist() for name, sample in samples.items()}
