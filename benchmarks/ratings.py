"""Players' ratings against FiveThirtyEight's RAPTOR, and checks of their constants and intervals.

python -m benchmarks.ratings [LIBRARY]     # one that holds the shared games already, to skip the import
"""

import sys
import tempfile
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

import qball
from benchmarks.common import real_data
from qball.analysis.rankings.player_ratings import PRIORS, SIDES, rate_players
from qball.analysis.rankings.ratings import Ratings, library_ratings, rate
from qball.analysis.rankings.shrinkage import Z_95
from qball.analysis.rankings.source import rankable
from qball.analysis.season import Season
from qball.analysis.season.full_possessions import DEFENDERS, LINEUP, full_possessions
from qball.analysis.season.value_added import OFFENSE_PARTS, PARTS, value_added
from qball.game import NOBODY
from qball.library.store import Library
from qball.models.bundle import Model, load_model

FEWEST_POSSESSIONS = 200
RAPTOR = {"offense": "raptor_offence", "defense": "raptor_defence"}
RESAMPLES = 1000
WEIGHTS = (0.5, 1.0, 1.5)  # of each part, in the search that shows what tuning could gain


def spearman(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Along the last axis."""
    ranks = [values.argsort(axis=-1).argsort(axis=-1) for values in (first, second)]
    ours, theirs = (each - each.mean(axis=-1, keepdims=True) for each in ranks)
    return (ours * theirs).sum(axis=-1) / (theirs**2).sum(axis=-1)


def beside_raptor(players: pd.DataFrame, count: str = "possessions") -> pd.DataFrame:
    official = pd.read_csv(
        real_data() / "truth" / "official_players.csv", usecols=["player_id", *RAPTOR.values()]
    )
    return players[players[count] >= FEWEST_POSSESSIONS].merge(official.dropna(), on="player_id")


def agreement(title: str, players: pd.DataFrame, count: str = "possessions") -> None:
    """With a 95% interval from resampling players."""
    rows = beside_raptor(players, count)
    draws = np.random.default_rng(0).integers(len(rows), size=(RESAMPLES, len(rows)))
    found = []
    for side, theirs in RAPTOR.items():
        low, high = np.quantile(
            spearman(*(rows[name].to_numpy()[draws] for name in (side, theirs))), [0.025, 0.975]
        )
        found.append(f"{side} {rows[side].corr(rows[theirs], 'spearman'):.2f} ({low:.2f} to {high:.2f})")
    print(f"{title}, {len(rows)} players: {', '.join(found)}")


def tuning(players: pd.DataFrame) -> None:
    """Pick the parts' weights on half of the players, and see how much of the gain holds on the rest."""
    rows, random = beside_raptor(players), np.random.default_rng(0)
    for side, theirs in RAPTOR.items():
        parts, truth = rows[list(SIDES[side])].to_numpy(), rows[theirs].to_numpy()
        candidates = np.array(list(product(WEIGHTS, repeat=parts.shape[1]))) @ parts.T
        scores = []
        for _ in range(RESAMPLES):
            halves = np.array_split(random.permutation(len(rows)), 2)
            tuned, other = (spearman(candidates[:, half], truth[half]) for half in halves)
            scores.append((tuned.max(), other[tuned.argmax()]))
        own, unseen = np.mean(scores, axis=0)
        every = spearman(candidates, truth)
        print(
            f"Reweighting the parts of {side}: {every.min():.2f} to {every.max():.2f}. The best on half the "
            f"players scores {own:.2f} there, and {unseen:.2f} on the rest"
        )


def tracked_periods_only(library: Library, model: Model) -> pd.DataFrame:
    """The ratings of someone whose play-by-play goes no further than his tracking."""
    possessions, credits = [], []
    for info in rankable(library):
        game, plays = library.load(info.game_id)
        log = library.table(info.game_id, "play_by_play")
        game = replace(game, play_by_play=log[log["period"].isin(info.periods)])
        possessions.append(full_possessions(game, plays))
        credits.append(value_added(game, plays, model))
    return rate_players(pd.concat(possessions), pd.concat(credits))


def intervals(season: Season, whole: Ratings) -> None:
    """With true intervals, adding the other games moves an estimate by as much as its variance falls."""
    games, scores = rankable(season.library), season.snapshot().scores
    full = whole.players[whole.players["possessions"] >= FEWEST_POSSESSIONS].set_index("player_id")
    halves = [
        rate(games[start::2], scores, {}).players.set_index("player_id").reindex(full.index)
        for start in (0, 1)
    ]
    for side in SIDES:
        moved = pd.concat([half[side] - full[side] for half in halves])
        fall = pd.concat([_variance(half, side) - _variance(full, side) for half in halves])
        alike, ratio = halves[0][side].corr(halves[1][side]), np.sqrt((moved**2).mean() / fall.mean())
        print(
            f"Halves of the games, {side}: they correlate {alike:.2f}, "
            f"and estimates move {ratio:.2f} times as far as their intervals imply"
        )


def _variance(players: pd.DataFrame, side: str) -> pd.Series:
    return ((players[f"{side}_high"] - players[side]) / Z_95) ** 2


def constants(season: Season) -> None:
    """What `PRIORS` would be on these games, and whether untracked plays are credited as tracked ones are."""
    scores = season.snapshot().scores.values()
    possessions = pd.concat([each.full_possessions.to_pandas() for each in scores])
    every = pd.concat([each.credits.to_pandas() for each in scores])
    counts = possessions.groupby(possessions["possession_id"] != NOBODY).size()
    for index, part in enumerate(PARTS):
        played = possessions[LINEUP if part in OFFENSE_PARTS else DEFENDERS].stack().value_counts()
        credits = every[every["part"] == index]
        points = 100 * credits["points"].astype(float)
        mean = points.sum() / played.sum()
        noise = (points**2).sum() / played.sum() - mean**2
        gaps = points.groupby(credits["player_id"]).sum().reindex(played.index, fill_value=0) / played - mean
        spread = np.sqrt(np.average(gaps**2 - noise / played, weights=played))
        untracked, tracked = points.groupby(credits["possession_id"] != NOBODY).sum() / counts
        print(
            f"{part}: spread {spread:.2f} and half trust {noise / spread**2:.0f}, set to {PRIORS[part]}; "
            f"a hundred possessions hold {tracked:.1f} points of it tracked, {untracked:.1f} untracked"
        )


def main(existing: str | None = None) -> None:
    data, model = real_data(), load_model()
    if carried := Ratings.of_card(model.card):
        agreement("The bundle's ratings", carried.players)
    with tempfile.TemporaryDirectory() as folder:
        library = Library(existing or folder)
        if not existing:
            qball.import_games([data / "games", data / "quarters"], data / "play_by_play", library=folder)
        season = Season(library, model.card.fingerprint)
        season.fill(model)
        ratings = library_ratings(season, model.card)
        agreement("The library's ratings", ratings.players)
        agreement("The same, from 200 logged possessions", ratings.players, "logged_possessions")
        agreement("With the play-by-play of tracked periods only", tracked_periods_only(library, model))
        tuning(ratings.players)
        intervals(season, ratings)
        constants(season)


if __name__ == "__main__":
    main(*sys.argv[1:2])
