"""The data set: frames in which someone has the ball, with what he did next and how the possession ended."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from qball import court
from qball.game import HOLD, NOBODY, SHOOT, SHOT_ENDINGS, SHOT_TYPES, Game, Plays
from qball.models.features import SPEED_SCALE
from qball.models.geometry import TOP_SPEED
from qball.models.shots import OUTCOMES
from qball.plays.beat import frames_per_beat, on_beat
from qball.plays.releases import releases
from qball.plays.scenes import scenes_at
from qball.scene import HANDLER_FIRST, Scenes

_STOPPAGE_SECONDS = 0.04  # what a stoppage or a gap adds to the time played
_ENDING_COLUMNS = ["ending", "player_id", "shot_value", "field_goal_points", "points"]
_ENDING_COLUMNS += ["free_throws", "free_throw_shooters"]


@dataclass(frozen=True)
class Dataset:
    """n frames in order of play. `rows` has:

    game, possession   numbers within this set; `possession` is a row of `possessions`
    seconds            of live play, rising through the set
    on_beat            see `plays.beat`
    fine               from tracking finer than the beat
    shot_release       the release of a shot, which is kept even when off the beat
    next_action, half_court    as in `Plays`; `shoots`, `passes` and `holds` are flags of the former
    to_release         seconds until the game's next pass or shot, which is his unless `next_action` is hold
    completed          whether that pass arrives
    """

    game_ids: list[str]
    scenes: Scenes
    rows: pd.DataFrame
    movement: np.ndarray  # (n, 13) the continuous action taken, as `Features.recent_movement`
    possessions: pd.DataFrame  # as `Plays.possessions`, with end_seconds and duration
    _columns: dict[str, np.ndarray] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.rows)

    def column(self, name: str) -> np.ndarray:
        """(n,) a column of `rows`, or of each row's possession."""
        if name not in self._columns:
            own = name in self.rows
            values = (self.rows if own else self.possessions)[name].to_numpy()
            self._columns[name] = values if own else values[self.column("possession")]
        return self._columns[name]

    def where(self, *flags: str) -> np.ndarray:
        """The rows in which every one of these columns is true."""
        return np.flatnonzero(np.all([self.column(flag) for flag in flags], axis=0))


def collect(games: Iterable[tuple[Game, Plays]]) -> Dataset:
    """One data set from many games, holding no more than one game's tracking at a time."""
    parts = [_one_game(game, plays) for game, plays in games]
    possessions_before, seconds_before = 0, 0.0
    for number, part in enumerate(parts):
        part.rows["game"] = number
        part.rows["possession"] += possessions_before
        part.rows["seconds"] += seconds_before
        part.possessions["end_seconds"] += seconds_before
        possessions_before += len(part.possessions)
        seconds_before = float(np.max(part.possessions["end_seconds"].to_numpy(), initial=seconds_before)) + 1
    return Dataset(
        game_ids=[part.game_ids[0] for part in parts],
        scenes=Scenes.join([part.scenes for part in parts]),
        rows=pd.concat([part.rows for part in parts], ignore_index=True),
        movement=np.concatenate([part.movement for part in parts]),
        possessions=pd.concat([part.possessions for part in parts], ignore_index=True),
    )


def _one_game(game: Game, plays: Plays) -> Dataset:
    tracking = game.tracking
    steps = np.diff(tracking.time, prepend=tracking.time[0])
    playing = (np.diff(tracking.stretch, prepend=NOBODY) == 0) & tracking.live
    seconds = np.where(playing, steps, _STOPPAGE_SECONDS).cumsum()
    stride, sampled, thrown = frames_per_beat(tracking), on_beat(tracking), releases(plays)
    shot_release = np.isin(np.arange(len(tracking)), thrown.loc[thrown["action"] != "pass", "frame"])
    shot_release &= plays.next_action == SHOOT
    frames = np.flatnonzero((sampled | shot_release) & (plays.next_action != NOBODY))

    coming = np.searchsorted(thrown["frame"].to_numpy(np.int64), frames)
    release_time = np.append(thrown["time"].to_numpy(float), np.inf)[coming]
    rows = pd.DataFrame(
        {
            "possession": plays.possession[frames].astype(np.int64),
            "seconds": seconds[frames],
            "on_beat": sampled[frames],
            "fine": stride > 1,
            "shot_release": shot_release[frames],
            "next_action": plays.next_action[frames].astype(np.int64),
            "half_court": plays.half_court[frames],
            "to_release": release_time - tracking.time[frames],
            "completed": np.append(thrown["completed"].to_numpy(bool), True)[coming],
        }
    )
    rows["shoots"] = rows["next_action"] == SHOOT
    rows["holds"] = rows["next_action"] == HOLD
    rows["passes"] = ~rows["shoots"] & ~rows["holds"]
    return Dataset(
        [game.game_id],
        scenes_at(game, plays, frames),
        rows,
        _movement(game, plays, frames, stride),
        _endings(plays.possessions, seconds),
    )


def _endings(possessions: pd.DataFrame, seconds: np.ndarray) -> pd.DataFrame:
    end = seconds[possessions["end_frame"].to_numpy(np.int64)]
    made = possessions["field_goal_points"].to_numpy(float) > 0
    ending, known = possessions["ending"].to_numpy(str), possessions["points"].notna().to_numpy()
    outcomes = [(ending == "shot") & ~made, (ending == "shot") & made, ending == "and_one", ending == "foul"]
    outcome = np.select(outcomes, list(range(len(OUTCOMES))), NOBODY)
    return possessions[_ENDING_COLUMNS].assign(
        known=known,
        attempt=known & np.isin(ending, SHOT_ENDINGS),  # a logged field-goal attempt
        outcome=np.where(known, outcome, NOBODY),
        has_outcome=known & (outcome != NOBODY),  # it ended in a shot, or a foul, whose result is known
        shot_type=pd.Index(SHOT_TYPES).get_indexer(possessions["shot_type"]),
        end_seconds=end,
        duration=end - seconds[possessions["start_frame"].to_numpy(np.int64)],
    )


def _movement(game: Game, plays: Plays, frames: np.ndarray, stride: int) -> np.ndarray:
    """The attackers' and the ball's velocities over the coming step. This is a label, never an input."""
    tracking = game.tracking
    last = np.searchsorted(tracking.stretch, tracking.stretch[frames], side="right") - 1
    later = np.minimum(frames + stride, last)
    possessions = plays.possessions.iloc[plays.possession[frames]]
    side, turn = possessions["side"].to_numpy(np.int64)[:, None], possessions["turn"].to_numpy(bool)
    slots = HANDLER_FIRST[plays.handler[frames], :5]

    def placed(at: np.ndarray) -> np.ndarray:
        attackers = court.turned(tracking.xy[at[:, None], side, slots], turn[:, None])
        return np.column_stack([attackers.reshape(-1, 10), court.turned(tracking.ball[at], turn)])

    elapsed = np.maximum(tracking.time[later] - tracking.time[frames], _STOPPAGE_SECONDS)[:, None]
    velocity = np.clip((placed(later) - placed(frames)) / elapsed, -TOP_SPEED, TOP_SPEED)
    return (velocity / SPEED_SCALE).astype(np.float32)
