"""Free play against real possessions, the simulation's value against the critic's, and speed.

`python -m benchmarks.simulation [validation|test] [free_play|values|speed|hazards|corrections]...` runs on
the library's games of that role, by default the test games. The last two fit `qball/simulation/hazards.py`.
"""

import sys
import time
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from qball import court
from qball.analysis.cases import presets
from qball.game import HOLD, NOBODY, PASSES, SHOOT, Game, Plays
from qball.library.store import Library
from qball.models.bundle import load_model
from qball.models.model import Model
from qball.plays.beat import frames_per_beat, on_beat
from qball.plays.releases import releases
from qball.scene import BEAT_SECONDS, Scenes
from qball.simulation import hazards
from qball.simulation.engine import best_estimate, simulate, simulate_each
from qball.simulation.paths import OUT_OF_TIME, SHOT, TURNOVER, beats_in
from qball.simulation.physics import closest_approach
from qball.simulation.play import DEFAULT_RUNS, FORMAT, Play
from qball.simulation.summary import ZONES, shot_zones
from qball.simulation.valuation import Runs
from qball.training.dataset import collect
from qball.training.evaluation import earned_points
from qball.training.metrics import bootstrap_games

_STARTS, _RUNS = 3000, 2  # for free play
_VALUED_STARTS, _VALUED_RUNS = 5000, 8
_CORRECTING_ROUNDS = 3
_LAYUP_FEET = 6.0  # a stricter meaning of "at the rim" than that of `ZONES`
_SET_UP_FEET = 35.0  # from the baseline: the offense has arrived

Games = list[tuple[Game, Plays]]


def real_starts(model: Model, games: Games) -> tuple[Scenes, pd.DataFrame]:
    """Every beat with a handler and a known result, and what really followed it."""
    data = collect(games)
    scores, beat = model.score(data.scenes), data.column("on_beat")
    table = pd.concat([_what_followed(*game) for game in games], ignore_index=True).assign(
        game=data.column("game")[beat],
        possession=data.column("possession")[beat],
        points=data.column("points")[beat],
        earned=earned_points(data, scores.released_points)[beat],
        critic=scores.expected_points[beat],
    )
    known = table["points"].notna().to_numpy()
    return data.scenes[beat][known], table[known].reset_index(drop=True)


def _what_followed(game: Game, plays: Plays) -> pd.DataFrame:
    tracking, stride = game.tracking, frames_per_beat(game.tracking)
    frames = np.flatnonzero(on_beat(tracking) & (plays.next_action != NOBODY))
    possession = plays.possessions.iloc[plays.possession[frames]]
    end, side = possession["end_frame"].to_numpy(int), possession["side"].to_numpy(int)
    unbroken = tracking.live & (np.diff(tracking.stretch, prepend=NOBODY) == 0)
    played, breaks = (np.diff(tracking.time, prepend=0) * unbroken).cumsum(), (~unbroken).cumsum()

    spots = court.spots_of(tracking.xy)
    counted = on_beat(tracking) & (breaks == np.roll(breaks, stride))
    feet = (np.abs(spots - np.roll(spots, stride, axis=0)).mean(axis=2) * counted[:, None]).cumsum(axis=0)
    passes = np.sort(plays.actions.loc[plays.actions["action"] == "pass", "frame"].to_numpy(int))
    shots = releases(plays).query("action != 'pass'").drop_duplicates("possession_id", keep="last")
    shot_xy = shots.set_index("possession_id")[["x", "y"]].reindex(possession.index).to_numpy(float)
    return pd.DataFrame(
        {
            # A release comes half a frame after the last one with the ball in his hands.
            "seconds": played[end] - played[frames] + BEAT_SECONDS / stride / 2,
            "passes": np.searchsorted(passes, end, "right") - np.searchsorted(passes, frames),
            "beats": counted.cumsum()[end] - counted.cumsum()[frames],
            "offense_feet": feet[end, side] - feet[frames, side],
            "defense_feet": feet[end, 1 - side] - feet[frames, 1 - side],
            "zone": np.where(np.isnan(shot_xy[:, 0]), NOBODY, shot_zones(shot_xy)),
            "layup": court.rim_distance(shot_xy) < _LAYUP_FEET,
            "turnover": (possession["ending"] == "turnover").to_numpy(bool),
            "unbroken": (breaks[end] == breaks[frames]) & (possession["defender_id"] != 0).to_numpy(bool),
        }
    )


def _what_runs_did(runs: Runs) -> pd.DataFrame:
    spots, beats = court.spots_of(runs.xy), beats_in(runs.end_seconds).clip(1) - 1
    counted = np.arange(spots.shape[1] - 1) < beats[:, None]
    feet = (np.abs(np.diff(spots, axis=1)) * counted[..., None]).sum(axis=1)
    return pd.DataFrame(
        {
            "seconds": runs.end_seconds,
            "passes": runs.passes,
            "beats": beats,
            "offense_feet": feet[:, :5].mean(axis=1),
            "defense_feet": feet[:, 5:].mean(axis=1),
            "zone": np.where(runs.ending == SHOT, shot_zones(runs.end_xy), NOBODY),
            "layup": (runs.ending == SHOT) & (court.rim_distance(runs.end_xy) < _LAYUP_FEET),
            "turnover": np.isin(runs.ending, [TURNOVER, OUT_OF_TIME]),
            "points": runs.worth,
            "top_speed": np.abs(np.diff(spots, axis=1)).max(axis=(1, 2)) / BEAT_SECONDS,
            "closest": closest_approach(spots[:, 1:-1], spots[:, 2:]).min(axis=(1, 2), initial=np.inf),
        }
    )


def _measures(table: pd.DataFrame) -> pd.Series:
    zones, seconds = table.loc[table["zone"] != NOBODY, "zone"], table["beats"].sum() * BEAT_SECONDS
    return pd.Series(
        {
            "Seconds": table["seconds"].mean(),
            "Passes": table["passes"].mean(),
            "Attackers' ft/s": table["offense_feet"].sum() / seconds,
            "Defenders' ft/s": table["defense_feet"].sum() / seconds,
            **{f"Shots: {zone}": (zones == index).mean() for index, zone in enumerate(ZONES)},
            f"Shots: within {_LAYUP_FEET:g} ft": table["layup"].sum() / len(zones),
            "Points": table["points"].mean(),
            "Turnovers": table["turnover"].mean(),
        }
    )


def _free(scenes: Scenes, rows: np.ndarray) -> list[Play]:
    return [Play(format=FORMAT, scene=scenes.scene(row)) for row in rows]


def _simulated(model: Model, scenes: Scenes, rows: np.ndarray, runs: int) -> pd.DataFrame:
    parts = [_what_runs_did(each) for each in simulate_each(model, _free(scenes, rows), runs, seed=0)]
    return pd.concat(parts, ignore_index=True)


def _some(rows: np.ndarray, count: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(rows)[:count])


def _kinds_of_start(scenes: Scenes, real: pd.DataFrame) -> dict[str, np.ndarray]:
    arrived = real[scenes.handler_xy[:, 0] < _SET_UP_FEET].drop_duplicates("possession")
    return {"any frame": real.index.to_numpy(), "the ball's arrival": arrived.index.to_numpy()}


def free_play(model: Model, games: Games) -> None:
    """Starts are picked by their past alone. Unbroken ones leave out whistles, which no run has."""
    scenes, real = real_starts(model, games)
    for title, rows in _kinds_of_start(scenes, real).items():
        chosen = _some(rows, _STARTS)
        simulated, followed = _simulated(model, scenes, chosen, _RUNS), real.loc[rows]
        table = pd.DataFrame({"simulated": _measures(simulated), "real": _measures(followed)})
        table["off by %"] = (table["simulated"] / table["real"] - 1) * 100
        table["real, unbroken"] = _measures(followed[followed["unbroken"]])
        print(f"\nFrom {title}: {len(simulated):,} runs, against all {len(rows):,} such real starts")
        print(table.round(3).to_string())
        print(
            f"Top speed {simulated['top_speed'].max():.1f} ft/s; after the first step, two players come "
            f"within 1 ft in {(simulated['closest'] < 1).mean():.2%} of runs"
        )


def values(model: Model, games: Games) -> None:
    scenes, real = real_starts(model, games)
    rows = _some(real.index.to_numpy(), _VALUED_STARTS)
    worth = _simulated(model, scenes, rows, _VALUED_RUNS)["points"].to_numpy().reshape(-1, _VALUED_RUNS)
    game, earned, critic = (real[name].to_numpy()[rows] for name in ("game", "earned", "critic"))
    mean = worth.mean(axis=1)
    # The squared error that comes only of taking fewer runs than the page does.
    noise = worth.var(axis=1, ddof=1) * (1 / _VALUED_RUNS - 1 / DEFAULT_RUNS)
    errors = {
        "Critic": (earned - critic) ** 2,
        f"{DEFAULT_RUNS} runs": (earned - mean) ** 2 - noise,
        "Their mean": (earned - (critic + mean) / 2) ** 2 - noise / 4,
    }
    print(f"\nSkill against earned points, on {len(rows):,} frames of {len(set(game))} games")
    for name, error in errors.items():
        lead, (low, high) = bootstrap_games(
            game, lambda saved: saved * 100 / earned.var(), errors["Critic"] - error
        )
        skill = 1 - error.mean() / earned.var()
        print(f"{name:<11}{skill:.2%}; lead over the critic {lead:+.2f} [{low:+.2f}, {high:+.2f}]")
    print(f"Bias: critic {(critic - earned).mean():+.3f}, runs {(mean - earned).mean():+.3f}")


def speed(model: Model, games: Games) -> None:
    scenes, real = real_starts(model, games[:3])
    half_court = _some(np.flatnonzero(scenes.handler_xy[:, 0] < _SET_UP_FEET), 12)
    starts = real.drop_duplicates("possession").index.to_numpy()
    simulate(model, _free(scenes, half_court[:1]), 2)
    for title, rows in (("a half-court frame", half_court), ("a possession's first frame", _some(starts, 6))):
        seconds = []
        for play in _free(scenes, rows):
            began = time.process_time()
            simulate(model, [play], 200)
            seconds.append(time.process_time() - began)
        print(f"200 runs from {title}: median {np.median(seconds):.2f} s, longest {max(seconds):.2f} s")
    play = Play(format=FORMAT, scene=next(iter(presets().values())).original, seconds=2.08)
    began = time.process_time()
    for _ in range(20):
        best_estimate(model, [play])
    print(f"One best estimate of 2 s: {(time.process_time() - began) * 50:.1f} ms")


def fit_hazards(model: Model, games: Games) -> None:
    data = collect(games)
    scenes = replace(data.scenes, ball=np.full_like(data.scenes.ball, np.nan))  # as a run's scenes are
    chances, beat = model.stage_probability(scenes, "motion"), data.column("on_beat")
    soon = data.column("to_release") <= BEAT_SECONDS
    shoots, passes = data.column("shoots") & soon, data.column("passes") & soon
    last = np.r_[np.diff(data.column("possession")) != 0, True]
    lost = last & data.column("holds") & (data.column("ending") == "turnover")
    problems = {
        "SHOT": (hazards.release_terms(chances[:, SHOOT] / chances[:, HOLD], scenes), shoots, ~passes),
        "PASS": (
            hazards.release_terms(chances[:, PASSES].sum(1) / chances[:, HOLD], scenes),
            passes,
            ~shoots,
        ),
        "LOSS": (hazards.loss_terms(scenes.spots, scenes.handler), lost, ~shoots & ~passes),
    }
    for name, (terms, happened, at_risk) in problems.items():
        fit = LogisticRegression(C=1e3, fit_intercept=False, max_iter=500)
        print(f"{name}_WEIGHTS", fit.fit(terms[at_risk & beat], happened[at_risk & beat]).coef_[0].round(2))


def correct_hazards(model: Model, games: Games) -> None:
    """Move each correction by its measure's error, a few times over, from where it now stands."""
    scenes, real = real_starts(model, games)
    for _ in range(_CORRECTING_ROUNDS):
        ratios = [
            _measures(_simulated(model, scenes, _some(rows, _STARTS // 2), _RUNS)) / _measures(real.loc[rows])
            for rows in _kinds_of_start(scenes, real).values()
        ]
        print((pd.DataFrame(ratios) * 100 - 100).round(1).to_string(), flush=True)
        error = np.log(pd.DataFrame(ratios)).mean()
        rim, mid_range, three = (error[f"Shots: {zone}"] for zone in ZONES)
        change = np.array([error["Seconds"] - mid_range, mid_range - rim, mid_range - three])
        hazards.SHOT_CORRECTION[[hazards.CONSTANT, hazards.NEAR_RIM, hazards.BEYOND_ARC]] += change * (
            1.5,
            2,
            1.3,
        )
        hazards.PASS_CORRECTION[hazards.CONSTANT] += error["Seconds"] - error["Passes"]
        hazards.LOSS_CORRECTION[hazards.CONSTANT] += 1.5 * (error["Seconds"] - error["Turnovers"])
        for name in ("SHOT_CORRECTION", "PASS_CORRECTION", "LOSS_CORRECTION"):
            print(name, getattr(hazards, name).round(2))


def main(role: str = "test", *parts: str) -> None:
    model, library = load_model(), Library()
    logged = [info.game_id for info in library.games() if info.has_play_by_play and not info.scripted]
    games = [library.load(each, keyed=True) for each in logged if model.card.games.get(each, "test") == role]
    if not games:
        print(f"Skipped: the library has no {role} games. Import the real data first.")
        return
    measures = {
        "free_play": free_play,
        "values": values,
        "speed": speed,
        "hazards": fit_hazards,
        "corrections": correct_hazards,
    }
    for part in parts or ("free_play", "values", "speed"):
        measures[part](model, games)


if __name__ == "__main__":
    main(*sys.argv[1:])
