"""One possession as a replay: its frames, its scores, and each choice against the best one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from qball.analysis.decisions import judge
from qball.analysis.replay.captions import Mark, Result, result_of, titles, told_parts
from qball.analysis.replay.footage import Footage, footage_of, replayed_frames_of_each
from qball.analysis.replay.scoreboard import score_at
from qball.analysis.telling.facts import facts_of
from qball.analysis.telling.holding import AS_OPTION, HOLD_WORDS, with_doing
from qball.errors import InputError
from qball.game import NOBODY, Game, Plays, Team
from qball.plays.choices import find_choices
from qball.plays.releases import release_frames
from qball.scene import Scene, Scenes
from qball.scores import Scores, option_names

if TYPE_CHECKING:  # a replay's frames do not need torch
    from qball.models.bundle import Model

_LOSS_SECONDS = 0.5  # over which the curve falls at a turnover
DECIMALS = 6  # of the numbers sent to a screen: all that float32 holds


@dataclass(frozen=True)
class Decision:
    """A row of `decisions.judge`, placed in a clip and with its options named."""

    row: int  # of the clip, in which it is judged
    release_row: int
    taken: str
    best: str  # the rival that made it costly, else the option taken
    verdict: str | None  # best, too_close or costly
    judged: Any  # the whole row


@dataclass(frozen=True)
class Clip(Footage):
    """Footage, and all else that a replay shows, so that nothing that draws or judges it needs the game."""

    game_id: str
    possession_id: int
    title: str
    note: str  # what to watch for
    date: str
    scripted: bool
    period: int
    side: int  # of the offense: HOME or AWAY
    teams: tuple[Team, Team]  # the offense, then the defense
    marks: list[Mark]
    result: Result
    score: np.ndarray  # (n, 2) of `teams`; NaN where it is not known
    held_seconds: np.ndarray  # (n,)
    taken: np.ndarray  # (n,) column of the option that he takes within a second, or NOBODY
    releases: np.ndarray  # the rows in which a pass or shot leaves his hands
    # `narration.narrated` gives these, and `marks`, to a clip that comes from no game.
    story: str = ""  # as a coach would tell it
    doing: np.ndarray | None = None  # (n,) the handler's action: a key of `HOLD_WORDS`
    defenders: np.ndarray | None = None  # (n, 5) each attacker's man, 0 to 4; NOBODY after the possession
    helper: np.ndarray | None = None  # (n,) who has left his man to help on the ball, 0 to 4, or NOBODY

    @property
    def handler_ids(self) -> np.ndarray:
        """(n,); NOBODY where nobody has the ball."""
        return _handler_ids(self.player_ids, self.handler)

    def doing_at(self, row: int) -> str:
        return "" if self.doing is None else self.doing[row]

    def hold_words(self, row: int) -> tuple[str, str, str]:
        """The `HOLD_WORDS` for what the handler is doing in `row`."""
        return HOLD_WORDS[self.doing_at(row)]

    def scene(self, row: int) -> Scene | None:
        """What the model reads in `row`; None while nobody holds the ball."""
        if self.handler[row] == NOBODY:
            return None
        return self.scenes.scene(int(np.searchsorted(self.scored_rows, row)))

    def option_taken(self, row: int) -> str | None:
        """The name of the option that the handler in `row` went on to take, where that is known."""
        if NOBODY in (self.handler[row], self.taken[row]):
            return None
        return option_names(self.handler[row])[self.taken[row]]

    def curve(self, probability: np.ndarray, values: np.ndarray, lost: float = 0.0) -> np.ndarray:
        """(scenes, 6) twice -> (n,) the scene's value. `lost` is what a turnover is worth.

        While a pass flies, the curve goes from the pass's value to that of the catch, so the rise of a lob
        comes between its passer's marks. A shot keeps its value.
        """
        scored = self.scored_rows
        if not len(scored):
            return np.full(len(self.frames), np.nan)
        held = (probability * values).sum(axis=1)
        released = np.isin(scored, self.releases)
        leaving = np.where(released, values[np.arange(len(scored)), self.taken[scored]], held)
        turnover = (self.choices.turnover & self.choices.tracked).any()
        ends = np.r_[self.seconds[scored[1:]], self.seconds[scored[-1]] + _LOSS_SECONDS]
        arriving = np.r_[held[1:], lost if turnover else leaving[-1]]

        last = np.maximum(np.searchsorted(scored, np.arange(len(self.frames)), "right") - 1, 0)
        began = self.seconds[scored[last]]
        flown = np.clip((self.seconds - began) / (ends[last] - began), 0, 1)
        curve = leaving[last] + (arriving[last] - leaving[last]) * flown
        curve[scored], curve[: scored[0]] = held, np.nan
        return curve

    def numbers(self, scores: Scores) -> dict[int, dict[str, Any]]:
        """The `shown_numbers` of each scored row, given the scores of `scenes`, with its name for `hold`."""
        shown = zip(self.scored_rows.tolist(), shown_numbers(scores, self.scenes.handler), strict=True)
        return {row: numbers | {"hold": self.hold_words(row)[AS_OPTION]} for row, numbers in shown}

    def decisions(self, scores: Scores) -> list[Decision]:
        """Its judged passes, shot and turnover, given the scores of `scenes`."""
        decisions, table = [], judge(self.choices, self.frames[self.scored_rows], self.scenes, scores)
        kinds = np.full(len(self.frames), "", object) if self.doing is None else self.doing
        for judged in with_doing(table, self.choices.start_frame, self.frames, kinds).itertuples():
            row, verdict = self.row(judged.frame), judged.verdict if isinstance(judged.verdict, str) else None
            names, beaten = option_names(self.handler[row]), verdict == "costly" and not judged.turnover
            taken, best = names[judged.option], names[judged.best_other_option if beaten else judged.option]
            decisions.append(Decision(row, self.row(judged.release_frame), taken, best, verdict, judged))
        return decisions


def clip_of(game: Game, plays: Plays, possession_id: int) -> Clip:
    """The replay of one possession. `model.score(clip.scenes)` gives its scores."""
    if not 0 <= possession_id < len(plays.possessions):
        raise InputError(f"Game {game.game_id} has no possession {possession_id}.")
    footage = footage_of(game, plays, possession_id, find_choices(game, plays))
    frames, handler, possession = footage.frames, footage.handler, plays.possessions.iloc[possession_id]
    sides = [int(possession["side"]), 1 - int(possession["side"])]
    own = plays.possession[frames] == possession_id
    taken = np.where(handler == NOBODY, NOBODY, plays.next_action[frames])
    actions = plays.actions[plays.actions["possession_id"] == possession_id]
    title, note = titles(game, plays)[possession_id]
    teams = (game.teams[sides[0]], game.teams[sides[1]])
    [facts] = facts_of(game, plays, possession_id)
    return Clip(
        **vars(footage),
        game_id=game.game_id,
        possession_id=possession_id,
        title=title,
        note=note,
        date=game.date,
        scripted=game.scripted,
        period=int(possession["period"]),
        side=sides[0],
        teams=teams,
        result=result_of(game, plays.possessions.iloc[[possession_id]], actions, frames),
        score=score_at(game, plays, frames)[:, sides],
        held_seconds=plays.held_seconds[frames],
        taken=taken,
        releases=np.flatnonzero(np.isin(frames, release_frames(plays)) & (handler != NOBODY)),
        defenders=np.where(own[:, None], plays.defenders[frames], NOBODY),
        helper=np.where(own, plays.helper[frames], NOBODY),
        **told_parts(facts, frames, _handler_ids(footage.player_ids, handler), game.players, teams[1]),
    )


def _handler_ids(player_ids: np.ndarray, handler: np.ndarray) -> np.ndarray:
    return np.where(handler == NOBODY, NOBODY, player_ids[np.arange(len(handler)), handler])


def frames_at_clock(game: Game, plays: Plays, period: int, clock: float) -> list[tuple[int, int]]:
    """The replayed (possession_id, frame) nearest to a time on the game clock; none in an untracked period.

    A stopped clock, or a replay that runs on into the next possession, gives several. Those with a handler
    come first, then those inside their own possession.
    """
    possession_ids = np.flatnonzero(plays.possessions["period"].to_numpy() == period)
    if not len(possession_ids):
        return []
    replayed = replayed_frames_of_each(plays, possession_ids.tolist())
    frames, owner = np.concatenate(replayed), np.repeat(possession_ids, [len(part) for part in replayed])
    gap = np.abs(game.tracking.game_clock[frames].astype(np.float64).round(2) - round(clock, 2))
    nearest = np.flatnonzero(gap == np.nanmin(gap))
    frames, owner = frames[nearest], owner[nearest]
    order = np.lexsort((plays.handler[frames] == NOBODY, plays.possession[frames] != owner))
    return list(zip(owner[order].tolist(), frames[order].tolist(), strict=True))


def shown_numbers(scores: Scores, handlers: np.ndarray) -> list[dict[str, Any]]:
    """What a court shows of each scored scene, as plain lists in the order of `options`."""
    values = {
        "probability": scores.probability,
        "points": scores.option_points,
        "q_ball": scores.q_ball,
        "scene_points": scores.expected_points,
        "scene_q_ball": (scores.probability * scores.q_ball).sum(axis=1),
        "arrives": np.nan_to_num(scores.arrives),
    }
    columns = {name: value.astype(np.float64).round(DECIMALS).tolist() for name, value in values.items()}
    columns["options"] = [option_names(handler) for handler in handlers]
    columns["best"] = np.where(scores.best_is_clear, scores.best_option, NOBODY).tolist()
    columns["plausible"] = scores.plausible.tolist()
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def scene_numbers(model: Model, scenes: Sequence[Scene], motion: bool = True) -> list[dict[str, Any]]:
    """`shown_numbers` of these scenes, scored in one batch."""
    batch = Scenes.of(scenes)
    return shown_numbers(model.score(batch, motion=motion), batch.handler)
