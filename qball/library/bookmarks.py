"""A possession named by what happened in it, because its row number changes when a game is imported again."""

from __future__ import annotations

from typing import TYPE_CHECKING

import msgspec

from qball.library.markup import SavedDecision

if TYPE_CHECKING:
    import pandas as pd

# Another copy of a game, at another frame rate, times the same release within a second or so.
_SLACK_SECONDS = 2.0


class Bookmark(msgspec.Struct, frozen=True, omit_defaults=True):
    """It holds enough to be listed and exported while its game is away from the library."""

    game_id: str
    period: int
    start_clock: float
    end_clock: float
    team_id: int
    event_number: int | None
    description: str
    decision: SavedDecision | None = None  # what it was saved for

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

    def of_decision(self, decision: SavedDecision) -> Bookmark:
        return msgspec.structs.replace(self, decision=decision)

    def find(self, possessions: pd.DataFrame) -> int | None:
        """Its `possession_id` in the game as now labelled, or None where that play is no longer tracked."""
        # Arrays, not data frames: a playlist looks for a thousand of these at once.
        period, team_id, start, end, event_number = (
            possessions[name].to_numpy(float, na_value=float("nan"))
            for name in ("period", "team_id", "start_clock", "end_clock", "event_number")
        )
        ours, apart = (period == self.period) & (team_id == self.team_id), abs(end - self.end_clock)
        # Layouts of play-by-play may number events differently, so a number counts only near its time.
        candidates = ours & (event_number == self.event_number) & (apart <= 24)
        overlap = (start.clip(max=self.start_clock) - end.clip(min=self.end_clock)) * (period == self.period)
        if self.event_number is None and overlap.max(initial=0) > 0 and not (ours & (overlap > 0)).any():
            candidates = overlap == overlap.max()  # a fragment, now part of the other team's possession
        if not candidates.any():
            candidates = (
                ours & (end - _SLACK_SECONDS <= self.end_clock) & (self.end_clock <= start + _SLACK_SECONDS)
            )
        (rows,) = candidates.nonzero()
        return int(possessions["possession_id"].iat[rows[apart[rows].argmin()]]) if len(rows) else None
