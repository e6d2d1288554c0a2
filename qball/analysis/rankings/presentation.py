"""A ranking as a page or a slide shows it: its rows in one shape, their names, and what they rest on."""

from dataclasses import dataclass
from functools import lru_cache

import pandas as pd

from qball import league
from qball.analysis.rankings.ordering import possible_ranks
from qball.analysis.rankings.paper import Rankings
from qball.analysis.rankings.ratings import Ratings
from qball.analysis.rankings.tables import MINIMUM_POSSESSIONS
from qball.analysis.season.full_possessions import LINEUP
from qball.analysis.wording import counted, short_names


@dataclass(frozen=True)
class Shown:
    tables: Ratings | Rankings
    carried: bool  # the bundle's tables, rather than the library's

    @property
    def source(self) -> str:
        source = self.tables.source
        games = counted(source.games, "game")
        if not self.carried:
            games += " from your library"
        elif isinstance(self.tables, Ratings):
            games = f"The {games} that the model was trained and tested on"
        else:
            games = f"The {games} that the model was trained on"
        which = (
            "" if source.first_quarters == source.games else f"in {counted(source.first_quarters, 'game')}, "
        )
        quarters = f"{which}first quarters only" if source.first_quarters else ""
        if source.tracked is None:
            amount = f"{source.possessions:,} tracked possessions"
        else:
            amount = f"{source.possessions:,} possessions of play-by-play, {source.tracked:,} of them tracked"
        dates = " to ".join(dict.fromkeys(filter(None, (source.first_date, source.last_date))))
        return " · ".join(filter(None, (games, f"{amount} ({quarters})" if quarters else amount, dates)))

    def surnames(self, ids: pd.DataFrame) -> list[str]:
        """Each row of teammates, told apart from everyone who has played for a team of theirs."""
        short, rows = _short_names(self.tables), ids.to_numpy().tolist()
        return [", ".join(short.get(id_) or self.tables.name(id_) for id_ in row) for row in rows]


@dataclass(frozen=True)
class Ranking:
    """One of the tables, in order of one of its measures."""

    shown: Shown
    name: str  # players, teams, lineups or substitutions
    by: str  # the column: `q_ball` or `impact` in the paper's rankings

    @property
    def title(self) -> str:
        words = {
            "q_ball": "mean Q-Ball score (Yanai et al., 2022)",
            "impact": "impact on the Q-Ball score (Yanai et al., 2022)",
            "total": "value added per 100 possessions",
            "offense": "value added per 100 possessions, on offense",
            "defense": "value added per 100 possessions, on defense",
            "net": "net points per 100 possessions",
            "points_for": "points scored per 100 possessions",
            "points_against": "points allowed per 100 possessions",
        }
        return f"{self.name.capitalize()}: {words[self.by]}"

    def table(self, minimum: int | None = None) -> pd.DataFrame:
        """As it is exported. Rows with fewer than `minimum` possessions are not ranked."""
        tables = self.shown.tables
        if isinstance(tables, Ratings):
            return tables.table(self.name, minimum or MINIMUM_POSSESSIONS, self.by)
        return tables.table(self.name, minimum)

    def rows(self, minimum: int | None = None) -> pd.DataFrame:
        """`table`, with `value`, its interval `low` to `high`, its sample's `size`, and `possible_ranks`."""
        return _rows(self, minimum)

    def names(self, rows: pd.DataFrame) -> list[str]:
        """What each row is called."""
        if self.name == "teams":
            return [league.team(team_id).name for team_id in rows["team_id"]]
        return self.shown.surnames(rows[LINEUP]) if self.name == "lineups" else rows["player"].tolist()


def style_of(measure: str) -> str:
    """The format of its values."""
    styles = {"q_ball": ".3f", "impact": "+z.3f", "points_for": ".1f", "points_against": ".1f"}
    return styles.get(measure, "+z.1f")


def with_ranks(rows: pd.DataFrame) -> pd.DataFrame:
    ranked = rows[rows["rank"].notna()]
    return rows.assign(**possible_ranks(ranked["low"], ranked["high"]).reindex(rows.index))


def by_possessions(rows: pd.DataFrame) -> pd.DataFrame:
    """With no ranks, and in an order that says nothing of merit."""
    return rows.assign(best_rank=pd.NA, worst_rank=pd.NA).sort_values("size", ascending=False, kind="stable")


@lru_cache(maxsize=16)
def _rows(ranking: Ranking, minimum: int | None) -> pd.DataFrame:
    rows, name, by = ranking.table(minimum), ranking.name, ranking.by
    if isinstance(ranking.shown.tables, Rankings):
        rows = rows.assign(value=rows[by], size=rows["possessions"])
        return rows if name == "substitutions" else with_ranks(rows)  # fifth men are ranked beside one four
    value, size = (by, "logged_possessions") if name == "players" else (f"{by}_estimate", "possessions")
    return rows.assign(value=rows[value], low=rows[f"{by}_low"], high=rows[f"{by}_high"], size=rows[size])


@lru_cache(maxsize=4)
def _short_names(tables: Ratings | Rankings) -> dict[int, str]:
    short: dict[int, str] = {}
    for _, lineups in tables.lineups.groupby("team_id"):
        roster = {id_: tables.name(id_) for id_ in set(lineups[LINEUP].to_numpy().ravel().tolist())}
        for id_, name in short_names(roster).items():
            short[id_] = max(name, short.get(id_, ""), key=len)
    return short
