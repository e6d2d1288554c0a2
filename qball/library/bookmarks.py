"""A possession named by what happened in it, because its row number changes when a game is imported again."""

from __future__ import annotations

from typing import TYPE_CHECKING

import msgspec

if TYPE_CHECKING:
    import pandas as pd

# Another copy of a game, at another frame rate, times the same release within a second or so.
_SLACK_SECONDS = 2.0


class Bookmark(msgspec.Struct, frozen=True):
    """It holds enough to be listed and exported while its game is away from the library."""

    game_id: str
    period: int
    start_clock: float
    end_clock: float
    team_id: int
    event_number: int | None
    description: str

    @classmethod
    def of(cls, game_id: str, possessions: pd.DataFrame, possession_id: int) -> Bookmark:
        row = possessions.iloc[possession_id]
        logged = possessions["event_number"].notna().iat[possession_id]
        return cls(
            game_id,
            int(row["period"]),
            float(row["start_clock"]),
            float(row["end_clock"]),
            int(row["team_id"]),
            int(row["event_number"]) if logged else None,
            str(row["description"]),
        )

    def find(self, possessions: pd.DataFrame) -> int | None:
        """Its `possession_id` in the game as now labelled, or None where that play is no longer tracked."""
        rows = possessions[(possessions["period"] == self.period) & (possessions["team_id"] == self.team_id)]
        during = self.end_clock <= rows["start_clock"] + _SLACK_SECONDS
        same_ending = rows["event_number"].isin([self.event_number]) & rows["event_number"].notna()
        # Layouts of play-by-play may number events differently, so a number counts only near its time.
        nearby = (rows["end_clock"] - self.end_clock).abs() <= 24
        candidates = rows[same_ending & nearby]
        if candidates.empty:
            candidates = rows[during & (self.end_clock >= rows["end_clock"] - _SLACK_SECONDS)]
        if candidates.empty:
            return None
        nearest = (candidates["end_clock"] - self.end_clock).abs().to_numpy().argmin()
        return int(candidates["possession_id"].iat[nearest])
