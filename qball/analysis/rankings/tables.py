"""What the ratings and the paper's rankings share: named tables that a model bundle can store."""

from dataclasses import dataclass, fields
from typing import Any, Self

import msgspec
import pandas as pd

from qball import league
from qball.analysis.rankings.source import Source
from qball.errors import ModelError

FORMAT = 1
MINIMUM_POSSESSIONS = 50  # to be ranked; the paper uses this for lineups


@dataclass(frozen=True, eq=False, kw_only=True)
class RankedTables:
    source: Source
    players: pd.DataFrame
    teams: pd.DataFrame
    lineups: pd.DataFrame
    names: dict[int, str]
    no_skill: str = ""  # why the model's values rank nobody; empty if they do

    def name(self, player_id: int) -> str:
        return self.names.get(player_id) or league.unnamed(player_id)

    def labels(self, rows: pd.DataFrame, **id_columns: list[str]) -> pd.DataFrame:
        """A column of players' names for each group of `id_columns` that `rows` has, then `team`."""
        labels = {
            label: [", ".join(map(self.name, ids)) for ids in rows[columns].to_numpy().tolist()]
            for label, columns in id_columns.items()
            if columns[0] in rows
        }
        labels["team"] = [league.team(team_id).abbreviation for team_id in rows["team_id"]]
        return pd.DataFrame(labels, rows.index, dtype=str)

    def to_plain(self) -> dict[str, Any]:
        """As JSON values, for `Card.tables`."""
        parts = {name: part for name, part in vars(self).items() if name != "no_skill"}
        parts |= {
            name: part.to_dict("list") for name, part in parts.items() if isinstance(part, pd.DataFrame)
        }
        return msgspec.json.decode(msgspec.json.encode({"format": FORMAT} | parts))

    @classmethod
    def from_plain(cls, plain: dict[str, Any], no_skill: str, **others: Any) -> Self:
        if plain.get("format") != FORMAT:
            what = cls.__name__.lower()
            raise ModelError(
                f"This model's {what} were made by another version of Q-Ball: upgrade, or retrain."
            )
        tables = {field.name for field in fields(cls)} - {"source", "names", "no_skill", *others}
        others |= {name: pd.DataFrame(plain[name]).apply(pd.to_numeric) for name in tables}
        names = msgspec.convert(plain["names"], dict[int, str], str_keys=True)
        return cls(source=msgspec.convert(plain["source"], Source), names=names, no_skill=no_skill, **others)
