"""Players' value added a hundred possessions, against the average of the same games.

    part = trust * (his credits / his possessions - everyone's),   trust = n / (n + HALF_TRUST)

Offense is the sum of its four parts. Defense is his credits, and `team_defense`: a ridge regression of the
points that they leave unexplained on the five defenders, after allowing for the five attackers.
"""

import numpy as np
import pandas as pd

from qball.analysis.rankings.shrinkage import Z_95
from qball.analysis.season.full_possessions import DEFENDERS, LINEUP, POINTS_DEVIATION, has_all_ten
from qball.analysis.season.value_added import DEFENSE_PARTS, OFFENSE_PARTS, PARTS
from qball.game import NOBODY

TEAM_DEFENSE = "team_defense"
SIDES = {"offense": OFFENSE_PARTS, "defense": (*DEFENSE_PARTS, TEAM_DEFENSE)}
# For each part: how far players truly differ (a standard deviation, in points a hundred possessions), and the
# possessions at which `trust` is one half. Both are measured from the credits' variance in the
# shipped model's games, and fixed here, because a few games cannot estimate them.
PRIORS = {
    "shot_making": (1.7, 800),
    "shot_selection": (0.9, 200),
    "passing": (1.6, 40),
    "turnovers": (0.85, 300),
    "rim_protection": (0.75, 150),
    "steals": (0.5, 450),
}
TEAM_DEFENSE_SPREAD = 1.5  # defenders differ by about 2; this is the part that their own credits leave


def rate_players(possessions: pd.DataFrame, credits: pd.DataFrame) -> pd.DataFrame:
    """From the rows of `full_possessions` and `value_added`: a row for each who played, with no order.

    `offense`, `defense`, `total` and each part have a 95% interval, as in `offense_low` and `offense_high`.
    """
    possessions = possessions[has_all_ten(possessions)]
    places, ids = pd.factorize(possessions[[*LINEUP, *DEFENDERS]].to_numpy().ravel(), sort=True)
    attackers, defenders = np.hsplit(places.reshape(-1, 10), 2)
    tracked = possessions["possession_id"].to_numpy() != NOBODY
    attacked, defended, seen = (
        np.bincount(fives.ravel(), minlength=len(ids)) for fives in (attackers, defenders, attackers[tracked])
    )
    owner, points = pd.Index(ids).get_indexer(credits["player_id"]), credits["points"].to_numpy(float)
    values, variances = {}, {}
    for index, part in enumerate(PARTS):
        own = (credits["part"].to_numpy() == index) & (owner >= 0)
        played = attacked if part in OFFENSE_PARTS else defended
        values[part], variances[part] = _rate(part, owner[own], 100 * points[own], played)

    offense, stops = (sum(values[part] for part in parts) for parts in (OFFENSE_PARTS, DEFENSE_PARTS))
    expected = np.take(offense, attackers).sum(axis=1) - np.take(stops, defenders).sum(axis=1)
    saved = expected - 100 * possessions["points"].to_numpy(float)
    guarded = ~possessions["intentional"].to_numpy(bool)  # a foul given on purpose is the bench's choice
    values[TEAM_DEFENSE], variances[TEAM_DEFENSE] = _ridge(defenders[guarded], saved[guarded], len(ids))
    for name, parts in (SIDES | {"total": tuple(SIDES)}).items():
        values[name] = np.sum([values[part] for part in parts], axis=0)
        variances[name] = np.sum([variances[part] for part in parts], axis=0)

    team_ids = np.zeros(len(ids), np.int64)  # the last that he played for: later rows overwrite earlier ones
    team_ids[places] = np.repeat(possessions[["team_id", "defense_team_id"]].to_numpy(), 5)
    columns = {"player_id": ids, "team_id": team_ids, "possessions": seen, "logged_possessions": attacked}
    for name in ("offense", "defense", "total", *SIDES["offense"], *SIDES["defense"]):
        margin = Z_95 * np.sqrt(variances[name])
        columns |= {name: values[name], f"{name}_low": values[name] - margin}
        columns[f"{name}_high"] = values[name] + margin
    return pd.DataFrame(columns).astype({"player_id": np.int64})


def _rate(
    part: str, owner: np.ndarray, points: np.ndarray, played: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each player's shrunk rate, and its variance: the noise in his credits, plus the bias of shrinking."""
    spread, half_trust = PRIORS[part]
    sums, squares = (np.bincount(owner, weights, len(played)) for weights in (points, points**2))
    average, weight = points.sum() / max(played.sum(), 1), played + half_trust
    return (sums - average * played) / weight, (squares + (half_trust * spread) ** 2) / weight**2


def _ridge(defenders: np.ndarray, saved: np.ndarray, players: int) -> tuple[np.ndarray, np.ndarray]:
    """The posterior mean and variance of what each defender adds to `saved`, (possessions,) in hundredths."""
    pairs = defenders[:, :, None] * players + defenders[:, None, :]
    together = np.bincount(pairs.ravel(), minlength=players**2).reshape(players, players)
    noise = (100 * POINTS_DEVIATION) ** 2
    covariance = np.linalg.inv(together / noise + np.eye(players) / TEAM_DEFENSE_SPREAD**2)
    centred = saved - saved.sum() / max(len(saved), 1)
    evidence = np.bincount(defenders.ravel(), np.repeat(centred, 5), players) / noise
    return covariance @ evidence, covariance.diagonal()
