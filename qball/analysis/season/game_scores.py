"""A model's scores for one whole game, in the tables that Find, Review and the rankings read.

Frames are sampled on the beat of `plays.beat`.
Every release is scored too, and so are the frames in which each choice is judged.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa

from qball.analysis.decisions import judge
from qball.analysis.season.circumstances import circumstances, margins
from qball.analysis.season.events import kept_events
from qball.analysis.season.full_possessions import LINEUP, full_possessions
from qball.analysis.season.shooting import logged_shooting
from qball.analysis.season.value_added import value_added
from qball.analysis.similar.situations import situation_columns
from qball.analysis.stepping import score_in_steps
from qball.analysis.telling import stories, unnamed
from qball.analysis.telling.holding import doing_in_game, with_doing
from qball.game import NOBODY, SHOT_ENDINGS, SHOT_TYPES, Game, Plays, Team
from qball.plays.beat import on_beat
from qball.plays.choices import find_choices
from qball.plays.intentional_fouls import all_intentional_fouls
from qball.plays.releases import release_frames
from qball.plays.rewards import expected_free_throw_points
from qball.plays.scenes import scenes_at
from qball.readers.log_joins import is_complete
from qball.scene import Scenes
from qball.scores import Scores

if TYPE_CHECKING:
    from qball.models.model import Model

CURVE_POINTS = 24
_BATCH = 512  # scenes between pauses: about 35 ms of work
_LABELS = ["possession_id", "period", "start_clock", "end_clock", "description", "team_id", "defense_team_id"]
_LABELS += ["ending", "player_id", "defender_id", "shot_type", "shot_value", "field_goal_points", "points"]


@dataclass(frozen=True)
class GameScores:
    """`possessions` has the columns of `labelled` and of `circumstances`, and:

    player_1_id..5       the five who finished it, in order of id
    value                expected points at its last scored frame: of the shot, or of what was then lost
    expected_points      the shot's quality, plus free throws at the shooter's rate; NaN if untracked
    intentional          it ended in a foul given on purpose, which is charged to no defender
    story                as a coach would tell it, once `telling.named` has put in the names
    points_left          what its costly decisions gave up, a turnover included
    beats, q_ball_sum, team_q_ball_sum    of the actions taken on the beat
    curve                `CURVE_POINTS` bytes: expected points in hundredths, from its start to its end

    `decisions` is the table of `with_doing`. `situations` is described by `situation_columns`, `result` by
    `final_score`, `credits` by `value_added`, and `full_possessions` by the function of that name.
    """

    possessions: pa.Table
    decisions: pa.Table
    situations: pa.Table
    result: pa.Table
    credits: pa.Table
    full_possessions: pa.Table
    shooting: pa.Table  # of `logged_shooting`
    events: pa.Table  # of `kept_events`


def labelled(possessions: pd.DataFrame) -> pa.Table:
    """What is known of a game's possessions before it is scored."""
    table = pa.Table.from_pandas(
        possessions[_LABELS].assign(margin=margins(possessions)), preserve_index=False
    )
    return table.replace_schema_metadata()


def final_score(teams: Sequence[Team], play_by_play: pd.DataFrame | None) -> pa.Table:
    """Each `team_id`'s `points` in the whole game; null unless the play-by-play covers all of it."""
    points: list[float | None] = [None, None]
    if play_by_play is not None and is_complete(play_by_play):
        points = play_by_play[["home_score", "away_score"]].iloc[-1].astype(float).tolist()
    return pa.table({"team_id": [team.team_id for team in teams], "points": pa.array(points, pa.float64())})


def score_game(
    game: Game, plays: Plays, model: Model, pause: Callable[[], None] = lambda: None
) -> GameScores:
    """`pause` is called between batches, so that more urgent work can go first."""
    tracking, actions = game.tracking, plays.actions[plays.actions["on_ball"]]
    choices, sampled = find_choices(game, plays), on_beat(tracking)
    wanted = sampled.copy()
    wanted[np.r_[actions["frame"].to_numpy(np.int64), choices.frames]] = True
    frames = np.flatnonzero(wanted & (plays.handler != NOBODY))
    scenes = scenes_at(game, plays, frames)
    taken = plays.next_action[frames].astype(np.int64)
    scored = _Scored(game, plays, frames, scenes, score_in_steps(model.score, scenes, pause, _BATCH), taken)

    decisions = judge(choices, frames, scenes, scored.scores)
    decisions = with_doing(decisions, choices.start_frame, *doing_in_game(game, plays))
    columns = scored.values(release_frames(plays)) | scored.q_ball_sums(sampled[frames]) | scored.lineups()
    columns["expected_points"] = scored.expected_points(actions, model.networks.roster.free_throw_rate)
    intentional = all_intentional_fouls(game, plays, model.networks.roster.free_throw_rate)
    columns["intentional"] = plays.possessions["event_number"].isin(intentional).to_numpy(bool)
    columns["story"] = pa.array(stories(game, plays, unnamed), pa.large_string())
    lost = np.bincount(choices.possession_id, decisions["cost"], len(plays.possessions))
    columns["points_left"] = lost.astype(float)
    possessions = labelled(plays.possessions)
    for name, column in (columns | circumstances(game, plays)).items():
        possessions = possessions.append_column(name, pa.array(column, from_pandas=True))
    situations = situation_columns(scenes) | {"possession_id": plays.possession[frames].astype(np.int16)}
    return GameScores(
        possessions,
        pa.table(dict(decisions.items())),
        pa.table(situations),
        final_score(game.teams, game.play_by_play),
        credits=pa.table(dict(value_added(game, plays, model, pause, intentional).items())),
        full_possessions=pa.table(dict(full_possessions(game, plays, intentional).items())),
        shooting=pa.table(dict(logged_shooting(game.play_by_play).items())),
        events=kept_events(plays.events),
    )


@dataclass(frozen=True)
class _Scored:
    """The n scored frames of a game, in order."""

    game: Game
    plays: Plays
    frames: np.ndarray
    scenes: Scenes
    scores: Scores
    taken: np.ndarray  # (n,) column, or NOBODY

    def of_taken(self, values: np.ndarray) -> np.ndarray:
        return values[np.arange(len(values)), self.taken]

    def values(self, releases: np.ndarray) -> dict[str, np.ndarray | pa.Array]:
        count, owner = len(self.plays.possessions), self.plays.possession[self.frames]
        points = np.where(
            np.isin(self.frames, releases),
            self.of_taken(self.scores.option_points),
            self.scores.expected_points,
        )
        value, curves = np.full(count, np.nan), [b""] * count
        bounds = np.searchsorted(owner, np.arange(count + 1))
        for possession in np.flatnonzero(np.diff(bounds)):
            own = points[bounds[possession] : bounds[possession + 1]]
            even = np.interp(np.linspace(0, len(own) - 1, CURVE_POINTS), np.arange(len(own)), own)
            value[possession] = own[-1]
            curves[possession] = np.clip(np.rint(even * 100), 0, 255).astype(np.uint8).tobytes()
        return {"value": value, "curve": pa.array(curves, pa.binary())}

    def q_ball_sums(self, sampled: np.ndarray) -> dict[str, np.ndarray]:
        counted = sampled & (self.taken != NOBODY)
        owner, count = self.plays.possession[self.frames[counted]], len(self.plays.possessions)
        sums = {"beats": np.bincount(owner, minlength=count)}
        for name in ("q_ball", "team_q_ball"):
            values = self.of_taken(getattr(self.scores, name))[counted]
            sums[f"{name}_sum"] = np.bincount(owner, values, count).astype(float)
        return sums

    def lineups(self) -> dict[str, np.ndarray]:
        end, side = (self.plays.possessions[name].to_numpy(np.int64) for name in ("end_frame", "side"))
        fives = np.sort(self.game.tracking.player_ids[end, side], axis=1)
        return dict(zip(LINEUP, fives.T.copy(), strict=True))

    def expected_points(
        self, actions: pd.DataFrame, free_throw_rate: Callable[[np.ndarray], np.ndarray]
    ) -> np.ndarray:
        possessions = self.plays.possessions
        quality = np.where(possessions["ending"].isin(SHOT_ENDINGS), np.nan, 0.0)
        shots = actions[actions["action"].isin(SHOT_TYPES) & actions["frame"].isin(self.frames)]
        rows = np.searchsorted(self.frames, shots["frame"].to_numpy(np.int64))
        quality[shots["possession_id"].to_numpy(np.int64)] = self.scores.shot_quality[rows]
        return quality + expected_free_throw_points(possessions, free_throw_rate)
