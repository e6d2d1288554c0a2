"""Score recognised events against people's labels and the NBA's season figures.

The labels are in `truth/` beside the real data: ball screens by Neil Seward, hand-offs by Koi Stephanos.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from qball.game import Game

MATCH_SECONDS = 1.5
_COVERED_SECONDS = 1.0  # a label counts where live frames lie this near on both sides
_LEAST_MINUTES = 100
RATES = {"drive": "drives", "ball_screen": "pnr_handler_possessions", "post_up": "post_touches"}


@dataclass(frozen=True)
class Seen:
    """What scoring needs of one game."""

    game_id: str
    events: pd.DataFrame  # with `team`, an abbreviation
    possessions: pd.Series  # by team
    minutes: pd.Series  # tracked, by player
    first_quarter: np.ndarray  # the clocks of its live frames

    @classmethod
    def of(cls, game: Game, possessions: pd.DataFrame, events: pd.DataFrame) -> "Seen":
        tracking, teams = game.tracking, {team.team_id: team.abbreviation for team in game.teams}
        seconds = np.r_[np.diff(tracking.time) * (np.diff(tracking.stretch) == 0), 0] * tracking.live
        return cls(
            game.game_id,
            events.assign(game_id=game.game_id, team=events["team_id"].map(teams)),
            possessions["team_id"].map(teams).value_counts(),
            pd.Series(np.repeat(seconds / 60, 10)).groupby(tracking.player_ids.ravel()).sum(),
            tracking.game_clock[tracking.live & (tracking.period == 1)],
        )

    def finds(self, event: str) -> pd.DataFrame:
        return self.events[(self.events["event"] == event) & (self.events["period"] == 1)]

    def covered(self, labels: pd.DataFrame) -> pd.DataFrame:
        """This game's labels that its tracking covers."""
        labels = labels[labels["game_id"] == self.game_id]
        apart = labels["game_clock"].to_numpy()[:, None] - self.first_quarter
        near = np.abs(apart) <= _COVERED_SECONDS
        return labels[(near & (apart >= 0)).any(axis=1) & (near & (apart <= 0)).any(axis=1)]


def read_labels(path: Path) -> pd.DataFrame:
    """Their clocks are whole seconds, so each is moved to the middle of its second."""
    labels = pd.read_csv(path, dtype={"game_id": str})
    return labels.assign(game_clock=labels["game_clock"] + 0.5)


def nearest_first(apart: np.ndarray, limit: float = MATCH_SECONDS) -> tuple[list[int], list[int]]:
    """(a, b) seconds between two lists -> the rows and columns that match, one to one."""
    rows: list[int] = []
    columns: list[int] = []
    for row, column in sorted(np.argwhere(apart <= limit).tolist(), key=lambda pair: apart[*pair]):
        if row not in rows and column not in columns:
            rows.append(row)
            columns.append(column)
    return rows, columns


def ball_screens(games: list[Seen], labels: pd.DataFrame) -> dict[str, float]:
    labelled = found = 0
    pairs: list[tuple[str, str]] = []
    for game in games:
        if game.game_id in labels["game_id"].to_numpy():
            true, finds = game.covered(labels), game.finds("ball_screen")
            apart = np.abs(true["game_clock"].to_numpy()[:, None] - finds["game_clock"].to_numpy())
            rows, columns = nearest_first(apart)
            pairs += zip(true["coverage"].iloc[rows], finds["coverage"].iloc[columns], strict=True)
            labelled, found = labelled + len(true), found + len(finds)
    marked, named = np.array([pair for pair in pairs if pd.notna(pair[0])]).T
    return _f1(len(pairs), found, labelled) | {
        "coverages": len(marked),
        "switch": float(np.mean((marked == "switch") == (named == "switch"))),
        "four": float(np.mean(marked == named)),
    }


def same_exchange(labels: pd.DataFrame, finds: pd.DataFrame) -> np.ndarray:
    """(labels, finds) whether they have the same game, giver and receiver, at about the same time."""
    names = {"game_id": "game_id", "giver_id": "player_id", "receiver_id": "other_player_id"}
    same = [labels[theirs].to_numpy()[:, None] == finds[ours].to_numpy() for theirs, ours in names.items()]
    apart = np.abs(labels["game_clock"].to_numpy()[:, None] - finds["game_clock"].to_numpy())
    return np.all(same, axis=0) & (apart <= MATCH_SECONDS)


def hand_offs(finds: pd.DataFrame, labels: pd.DataFrame) -> dict[str, float]:
    true, predicted = labels["is_hand_off"].to_numpy(), same_exchange(labels, finds).any(axis=1)
    return _f1(int((true & predicted).sum()), int(predicted.sum()), int(true.sum()))


def player_rates(games: list[Seen], least_minutes: float = _LEAST_MINUTES) -> pd.DataFrame:
    """Events a tracked minute: a row for each player with enough minutes, and a column for each kind."""
    minutes = pd.concat([game.minutes for game in games]).groupby(level=0).sum()
    minutes = minutes[minutes >= least_minutes]
    events = pd.concat([game.events[["player_id", "event"]] for game in games])
    counts = events.groupby(["player_id", "event"]).size().unstack(fill_value=0)
    return counts.reindex(minutes.index, fill_value=0).div(minutes, axis=0)


def against_players(rates: pd.DataFrame, official: pd.DataFrame, kinds: dict[str, str]) -> dict[str, float]:
    """Spearman's correlation for each of `kinds`, which names its column of `official`."""
    official = official.set_index("player_id")
    return {
        kind: _spearman(rates[kind], official[name] / official["minutes"]) for kind, name in kinds.items()
    }


def against_teams(games: list[Seen], official: pd.DataFrame) -> float:
    """Spearman's correlation of teams' shares of possessions in transition."""
    events = pd.concat([game.events[["team", "event"]] for game in games])
    possessions = pd.concat([game.possessions for game in games]).groupby(level=0).sum()
    share = events.loc[events["event"] == "transition", "team"].value_counts() / possessions
    official = official.set_index("team")
    return _spearman(share, official["offence_transition_possessions"] / official["offence_possessions"])


def _spearman(ours: pd.Series, theirs: pd.Series) -> float:
    return float(pd.concat([ours, theirs], axis=1).dropna().rank().corr().to_numpy()[0, 1])


def _f1(right: int, found: int, labelled: int) -> dict[str, float]:
    f1 = 2 * right / (found + labelled)
    return {"f1": f1, "precision": right / found, "recall": right / labelled, "labels": labelled}
