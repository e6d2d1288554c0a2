"""The tracked possessions behind one figure of the ratings."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from qball.analysis.rankings.player_ratings import TEAM_DEFENSE
from qball.analysis.season import Snapshot
from qball.analysis.season.full_possessions import DEFENDERS, LINEUP
from qball.analysis.season.value_added import DEFENSE_PARTS, OFFENSE_PARTS, PARTS
from qball.errors import InputError

_CREDITED = {"total": PARTS, "offense": OFFENSE_PARTS, "defense": DEFENSE_PARTS} | {p: (p,) for p in PARTS}
_ATTACKING, _DEFENDING = ("team_id", LINEUP, 1), ("defense_team_id", DEFENDERS, -1)
_ENDS = {
    "net": (_ATTACKING, _DEFENDING),
    "points_for": (_ATTACKING,),
    "points_against": (_DEFENDING,),
    TEAM_DEFENSE: (_DEFENDING,),
}
_KEYS = ["game_id", "possession_id"]


@dataclass(frozen=True)
class RatedFigure:
    """A column of `Ratings`, for a player, a lineup or a team."""

    measure: str
    player_ids: tuple[int, ...] = ()
    team_id: int | None = None

    def __post_init__(self) -> None:
        if self.measure not in _CREDITED | _ENDS:
            raise InputError(
                f"There is no rating “{self.measure}”: choose from {', '.join(_CREDITED | _ENDS)}."
            )

    @property
    def is_credit(self) -> bool:
        """Whether its possessions carry a player's own credit, rather than the points scored on the floor."""
        return self.measure in _CREDITED


def possessions_behind(figure: RatedFigure, snapshot: Snapshot, game_ids: Collection[str]) -> pd.DataFrame:
    """Rows of `Snapshot.possessions` in those games, with what each added as `credit`, the most first.

    Points that the opponents scored count as negative.
    """
    scores = {game_id: scored for game_id, scored in snapshot.scores.items() if game_id in game_ids}
    if not scores:
        return snapshot.possessions.iloc[:0].assign(credit=0.0)
    tables = [scored.credits if figure.is_credit else scored.full_possessions for scored in scores.values()]
    rows = pa.concat_tables(tables).to_pandas()
    games = snapshot.possessions["game_id"].dtype
    rows["game_id"] = pd.Categorical(list(scores), dtype=games).repeat([len(table) for table in tables])
    own = _credited(figure, rows) if figure.is_credit else _on_the_floor(figure, rows)
    credit = own.groupby(_KEYS, observed=True)["points"].sum().rename("credit").astype(float)
    found = snapshot.possessions.merge(credit.reset_index(), on=_KEYS)
    return found.sort_values("credit", ascending=False, kind="stable")


def _credited(figure: RatedFigure, credits: pd.DataFrame) -> pd.DataFrame:
    own = credits[credits["player_id"].isin(figure.player_ids)]
    return own[own["part"].isin([PARTS.index(part) for part in _CREDITED[figure.measure]])]


def _on_the_floor(figure: RatedFigure, possessions: pd.DataFrame) -> pd.DataFrame:
    if figure.measure == TEAM_DEFENSE:
        possessions = possessions[~possessions["intentional"]]
    ends = []
    for team, five, sign in _ENDS[figure.measure]:
        there = np.isin(possessions[five], figure.player_ids).sum(axis=1) == len(figure.player_ids)
        own = possessions[there if figure.team_id is None else there & (possessions[team] == figure.team_id)]
        ends.append(own.assign(points=sign * own["points"]))
    return pd.concat(ends)
