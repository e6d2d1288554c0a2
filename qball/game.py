"""One game: its tracking as arrays, its play-by-play as a table, and the labels (`Plays`) found in them."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from qball.text import MAX_CODE_CHARACTERS, MAX_NAME_CHARACTERS, one_line

if TYPE_CHECKING:  # listing games must not pay for these imports
    import numpy as np
    import pandas as pd

HOME, AWAY = 0, 1
NOBODY = -1
SHOT_TYPES = ("jump_shot", "layup", "dunk", "hook_shot")
SHOT_ENDINGS = ("shot", "and_one")  # the endings of a possession that are field-goal attempts

# What a handler can do within `HORIZON_SECONDS`. Columns 1 to 4 are passes to his teammates, in listed order.
SHOOT, HOLD = 0, 5
PASSES = slice(1, 5)
NEXT_ACTIONS = ("shoot", "pass_1", "pass_2", "pass_3", "pass_4", "hold")
HORIZON_SECONDS = 1.0

LABEL_TABLES = ("possessions", "actions", "events", "matchups")  # the tables of `Plays`


def _clean(record: object, **limits: int) -> None:
    """Trim and limit the named text fields, whether they come from a user's file or a stored game."""
    for name, limit in limits.items():
        object.__setattr__(record, name, _cleaned(getattr(record, name), limit))


@lru_cache(4096)  # a season names the same few hundred players in every game
def _cleaned(text: str, limit: int) -> str:
    return one_line(" ".join(one_line(text).split()), limit)


@dataclass(frozen=True)
class Team:
    team_id: int
    abbreviation: str
    name: str

    def __post_init__(self) -> None:
        _clean(self, abbreviation=MAX_CODE_CHARACTERS, name=MAX_NAME_CHARACTERS)


@dataclass(frozen=True)
class Player:
    player_id: int
    name: str
    team_id: int = 0
    jersey: str = ""
    position: str = ""  # G, F, C, two of them joined by "-", or "" when unknown
    height_inches: float | None = None
    weight_pounds: float | None = None

    def __post_init__(self) -> None:
        _clean(self, name=MAX_NAME_CHARACTERS, jersey=MAX_CODE_CHARACTERS)


@dataclass(frozen=True)
class Tracking:
    """One timeline of n frames, each with ten players and the ball, in the file's own orientation.

    A *stretch* is unbroken tracking: one period, the same ten players in the same slots, no gap and no jump.
    Nothing is ever measured across two stretches.
    """

    period: np.ndarray  # (n,) int8
    time: np.ndarray  # (n,) float64 seconds, strictly rising; differences are real time within a stretch
    stretch: np.ndarray  # (n,) int32, never falling
    game_clock: np.ndarray  # (n,) float32
    shot_clock: np.ndarray  # (n,) float32, NaN when off or unknown
    live: np.ndarray  # (n,) bool: the game clock is running
    ball: np.ndarray  # (n, 3) float32
    player_ids: np.ndarray  # (n, 2, 5) int32, by side (HOME, AWAY) and slot
    xy: np.ndarray  # (n, 2, 5, 2) float32

    def __len__(self) -> int:
        return len(self.time)


@dataclass(frozen=True)
class Game:
    """A game as read. `play_by_play` keeps the order of the log, and has these columns in every layout:

    event_number, period, game_clock (seconds), description, home_score, away_score (after the row)
    kind             shot, free_throw, rebound, turnover, foul, violation, substitution, timeout, jump_ball,
                     period_start, period_end or other
    detail           shot: one of SHOT_TYPES; free_throw: regular, technical, flagrant or clear_path;
                     foul: shooting, offensive, technical, flagrant, clear_path, loose_ball or personal;
                     turnover: bad_pass, lost_ball, offensive_foul, shot_clock or other; else ""
    team_id, player_id   who did it; 0 for nobody
    other_player_id  who assisted, blocked, stole, was fouled or came in; 0 for nobody
    value, points    what a shot or free throw was worth (3, 2, 1), and what it scored
    attempt, attempts    a free throw's "1 of 2"; else 0
    """

    game_id: str  # ten characters; "" in a table with no id, until its play-by-play gives it one
    date: str  # ISO, or "" when unknown
    teams: tuple[Team, Team]  # HOME, AWAY
    players: dict[int, Player]
    tracking: Tracking
    play_by_play: pd.DataFrame | None = None
    scripted: bool = False
    report: dict[str, float] = field(default_factory=dict)  # what reading kept, bridged and dropped


@dataclass(frozen=True)
class Plays:
    """A game's labels: what happened in its n frames.

    `possessions` has a row for each of Q-Ball's episodes, and `possession_id` is its row number:

    possession_id, period, start_clock, end_clock, description, home_score, away_score (at its start)
    start_frame, end_frame   inclusive; it ends at the release, the foul or the loss of the ball
    replay_end_frame         inclusive; far enough past the end to see the result
    side, team_id, defense_team_id
    turn                     True where the team attacks the far rim, so that its frames need `court.turned`
    ending                   shot, and_one, foul, turnover, period_end or unknown
    player_id, defender_id   who ended it, and his nearest defender then; 0 for nobody
    shot_type, shot_value    one of SHOT_TYPES and 2 or 3; "" and 0 with no attempt
    field_goal_points
    free_throws, free_throws_made   including trips to the line after which the team kept the ball
    free_throw_shooters      an array with the player id of each of those attempts
    points                   NaN where the result is unknown
    event_number             the play-by-play row of the ending, nullable

    `actions` has a row for each pass, shot, turnover and foul that gives free throws:

    possession_id, period, game_clock, team_id, player_id, x, y (turned), points, event_number (nullable)
    action           pass, one of SHOT_TYPES, turnover or shooting_foul
    frame, time      the last frame with the ball in his hands, and the release on `Tracking.time`
    arrival_frame    where the ball's flight ends
    receiver_id      nullable; for an intercepted pass, its likeliest target
    completed        False for a pass that did not arrive
    on_ball          False where he is not the handler at `frame`: an untracked throw-in, a foul off the ball

    `events` has a row for each recognised action, in order of play. Text is "" where it does not apply:

    possession_id, period, game_clock, team_id, x, y (the player's, turned)
    event                    one of `plays.events.EVENTS`
    player_id                the handler, giver or cutter; in transition, who brought the ball up
    other_player_id          the screener, the receiver, or the passer to a cutter; nullable
    defender_id, other_defender_id   their men as it began; nullable
    helper_id                who helped on a drive, post-up or isolation; nullable
    coverage                 at a ball screen, the handler's man: over, under, switch or trap
    screener_coverage        the screener's man: drop or hedge
    screener_move            roll or pop
    frame, time              the key moment: the nearest frame, and on `Tracking.time`
    start_frame, end_frame   inclusive; the end may lie up to 1.6 s past the possession's

    `matchups` has a row for each possession, attacker and defender who guarded him in it:

    possession_id, team_id (the attacker's), player_id, defender_id, seconds (with the clock running)
    shots, shots_made, turnovers, points   the possession's ending, if it was his and this was his man then;
                             free throws count, except after a foul given on purpose
    """

    possession: np.ndarray  # (n,) int32 possession_id; NOBODY between them and in dead time, except throw-ins
    handler: np.ndarray  # (n,) int8 slot on the attacking side; NOBODY in flight or outside a possession
    held_seconds: np.ndarray  # (n,) float32 since the handler got the ball
    next_action: np.ndarray  # (n,) int8 index into NEXT_ACTIONS; NOBODY with no handler or if untracked
    half_court: np.ndarray  # (n,) bool: part of a half-court possession, as Yue et al. define it
    defenders: np.ndarray  # (n, 5) int8 slot of each attacking slot's man; NOBODY outside a possession
    helper: np.ndarray  # (n,) int8 slot of the defender who has left his man to help on the ball, or NOBODY
    possessions: pd.DataFrame
    actions: pd.DataFrame
    events: pd.DataFrame
    matchups: pd.DataFrame
    report: dict[str, float] = field(default_factory=dict)  # what was found, matched and left unmatched
