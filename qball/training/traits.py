"""Each player's rates, from training games only, shrunk towards what his size and position predict."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from qball.game import Player
from qball.models.card import PlayerRecord
from qball.models.roster import RATES, Roster, rows_of
from qball.scene import BEAT_SECONDS
from qball.training.dataset import Dataset

FOLDS = 10
_TYPICAL_INCHES = {"G": 75.5, "F": 80.0, "C": 83.5}  # for a player whose height is not listed
_LEAGUE_INCHES, _INCHES_SPREAD, _POUNDS_SPREAD = 79.0, 3.5, 25.0

# rate: (successes, trials, how many trials the prior is worth). Shooting percentages need hundreds.
_RATES = {
    "three_share": ("threes", "attempts", 10),
    "dunk_share": ("dunks", "at_rim", 20),
    "draws_fouls": ("trips", "chances", 80),
    "turns_over": ("turnovers", "uses", 120),
    "assists": ("assists", "uses", 40),
    "shoots": ("shoot_frames", "ball_frames", 150),
    "passes": ("pass_frames", "ball_frames", 150),
    "receives": ("receive_frames", "target_frames", 150),
    "makes_threes": ("made_threes", "threes", 200),
    "makes_jumpers": ("made_jumpers", "jumpers", 200),
    "makes_at_rim": ("made_at_rim", "at_rim", 120),
    "free_throw_rate": ("made_free_throws", "free_throws", 25),
}


def fold_of_game(games: np.ndarray) -> np.ndarray:
    """The fold of `Roster.traits` that leaves each training game out."""
    return games % FOLDS + 1


def build_roster(
    players: Mapping[int, Player], training: Dataset, play_by_plays: Sequence[pd.DataFrame]
) -> tuple[Roster, list[PlayerRecord]]:
    """`play_by_plays` are those of `training.game_ids`, whole, even where only a quarter was tracked."""
    ids = np.union1d([0, *players], training.scenes.player_ids).astype(np.int64)
    listed = [players.get(player_id, Player(player_id, f"Player {player_id}")) for player_id in ids.tolist()]
    listed[0] = Player(0, "League average")
    attributes = np.array([_attributes(player) for player in listed])
    counts = _counts(ids, training, play_by_plays)
    totals = {name: count.sum(axis=0) for name, count in counts.items()}
    folds = [totals] + [{name: totals[name] - counts[name][fold] for name in counts} for fold in range(FOLDS)]
    folds = [fold if fold["ball_frames"].any() else totals for fold in folds]  # one game has no others
    traits = np.stack([np.column_stack([attributes, _rates(fold, attributes)]) for fold in folds])
    roster = Roster(
        ids, np.union1d([0], training.scenes.team_ids).astype(np.int64), traits.astype(np.float32)
    )

    seen = np.zeros((len(training.game_ids), len(ids)), bool)
    seen[training.column("game")[:, None], rows_of(ids, training.scenes.player_ids)] = True
    records = [
        PlayerRecord(
            *(player.player_id, player.name, player.team_id, player.position),
            *(player.height_inches, player.weight_pounds),
            games=int(seen[:, row].sum()),
            seconds_on_offense=round(float(totals["offense_frames"][row]) * BEAT_SECONDS),
            seconds_with_ball=round(float(totals["ball_frames"][row]) * BEAT_SECONDS),
            shots=int(totals["tracked_shots"][row]),
            catches=int(totals["catches"][row]),
        )
        for row, player in enumerate(listed)
    ]
    return roster, records


def _attributes(player: Player) -> list[float]:
    """`ATTRIBUTES`, each 0 for the league's average. What is missing follows from the rest."""
    roles = [role for role in player.position.split("-") if role in _TYPICAL_INCHES]
    inches = player.height_inches or np.mean([_TYPICAL_INCHES[role] for role in roles] or [_LEAGUE_INCHES])
    height = (inches - _LEAGUE_INCHES) / _INCHES_SPREAD
    weight = (player.weight_pounds - 220) / _POUNDS_SPREAD if player.weight_pounds else 0.8 * height
    if not roles and player.height_inches:
        roles = [min(_TYPICAL_INCHES, key=lambda role: abs(_TYPICAL_INCHES[role] - inches))]
    shares = [
        roles.count(role) / len(roles) - usual if roles else 0
        for role, usual in zip("GFC", (0.4, 0.4, 0.2), strict=True)
    ]
    return [float(height), float(weight), *shares]


def _counts(
    ids: np.ndarray, training: Dataset, play_by_plays: Sequence[pd.DataFrame]
) -> dict[str, np.ndarray]:
    """name -> (FOLDS, players) events in each fold's games."""

    def count(games: np.ndarray, player_ids: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        table = np.zeros((FOLDS, len(ids)))
        chosen = np.asarray(chosen, bool)
        folds = (games[chosen] % FOLDS).reshape(-1, *[1] * (player_ids.ndim - 1))
        np.add.at(table, (folds, rows_of(ids, player_ids[chosen])), 1)
        table[:, 0] = 0
        return table

    log = pd.concat(
        [table.assign(game=number) for number, table in enumerate(play_by_plays)], ignore_index=True
    )
    shot, scored = log["kind"] == "shot", log["points"] > 0
    three, free_throw = shot & (log["value"] == 3), log["kind"] == "free_throw"
    jumper = shot & ~three & (log["detail"] == "jump_shot")
    at_rim = shot & ~three & ~jumper
    logged = {
        "attempts": shot,
        "threes": three,
        "jumpers": jumper,
        "at_rim": at_rim,
        "free_throws": free_throw,
        "made_threes": three & scored,
        "made_jumpers": jumper & scored,
        "made_at_rim": at_rim & scored,
        "made_free_throws": free_throw & scored,
        "dunks": at_rim & (log["detail"] == "dunk"),
        "trips": free_throw & (log["attempt"] == 2),
        "turnovers": log["kind"] == "turnover",
    }
    games, doers = log["game"].to_numpy(), log["player_id"].to_numpy(np.int64)
    counts = {name: count(games, doers, chosen) for name, chosen in logged.items()}
    counts["assists"] = count(games, log["other_player_id"].to_numpy(np.int64), shot & scored)
    counts["chances"] = counts["attempts"] + counts["trips"]
    counts["uses"] = counts["chances"] + counts["turnovers"] + counts["assists"]

    scenes, games, regular = training.scenes, training.column("game"), training.column("on_beat")
    rows, passes = np.arange(len(scenes)), training.column("passes") & regular
    handlers, teammates = scenes.attacker_ids[:, 0], scenes.attacker_ids[:, 1:]
    receivers = teammates[rows, (training.column("next_action") - 1).clip(0, 3)]
    return counts | {
        "offense_frames": count(games, scenes.player_ids[:, :5], regular),
        "ball_frames": count(games, handlers, regular),
        "shoot_frames": count(games, handlers, training.column("shoots") & regular),
        "pass_frames": count(games, handlers, passes),
        "target_frames": count(games, teammates, passes),
        "receive_frames": count(games, receivers, passes),
        "tracked_shots": count(games, handlers, training.column("shot_release")),
        "catches": count(games, receivers, passes & (training.column("to_release") <= BEAT_SECONDS)),
    }


def _rates(counts: Mapping[str, np.ndarray], attributes: np.ndarray) -> np.ndarray:
    """(players, RATES + 1). Each later prior also uses how far below average his share of threes is."""
    columns: list[np.ndarray] = []
    for name in (*RATES, "free_throw_rate"):
        made, tried, strength = _RATES[name]
        successes, trials = counts[made], counts[tried]
        league = (successes.sum() + 1) / (trials.sum() + 2)
        habits = [np.minimum(column, 0) for column in columns[:1]]
        prior = _prior(successes, trials, np.column_stack([attributes, *habits]), league)
        rate = (successes + strength * prior) / (trials + strength)
        rate[0] = league
        columns.append(rate if name == "free_throw_rate" else logit(rate) - logit(league))
    return np.column_stack(columns)


def _prior(successes: np.ndarray, trials: np.ndarray, covariates: np.ndarray, league: float) -> np.ndarray:
    """Each player's rate as a logistic regression over all players predicts it."""
    if successes.sum() in (0, trials.sum()):
        return np.full(len(trials), league)
    regression = LogisticRegression(C=0.05).fit(
        np.vstack([covariates, covariates]),
        np.repeat([1, 0], len(trials)),
        sample_weight=np.concatenate([successes, trials - successes]),
    )
    return regression.predict_proba(covariates)[:, 1]
