"""One game: its tables, its review, and the way to its possessions and scenes."""

from dataclasses import asdict
from functools import cached_property
from typing import Literal, get_args

import pandas as pd

from qball.analysis import review, rotation_review
from qball.analysis.decisions import words
from qball.analysis.decisions.export import for_export
from qball.analysis.replay import clip_of
from qball.analysis.replay.moments import Moment, Position, locate
from qball.analysis.scouting.game.facts import GameFacts
from qball.analysis.season.frames import frames_table
from qball.analysis.season.game_scores import GameScores
from qball.analysis.telling import stories
from qball.api import tables
from qball.api.notebook import lookup
from qball.api.notebook.possession_view import PossessionView
from qball.api.notebook.scene_view import SceneView
from qball.api.workspace import Workspace
from qball.errors import InputError, LibraryError
from qball.game import NOBODY

_PASS_VALUES = ["value_before", "value", "arrives", "value_after", "value_added", "verdict"]


class GameView:
    """The tables join on `game_id` and `possession_id`; actions and decisions on `action_id`, and either with
    frames on `frame`. Each is made when it is first read.
    """

    def __init__(self, workspace: Workspace, game_id: str | int) -> None:
        self._workspace, self.game_id = workspace, lookup.game_id(game_id)
        self._game, self._plays = workspace.library.load(self.game_id, keyed=True)
        self.scripted = self._game.scripted

    def __repr__(self) -> str:
        game, (home, away) = self._game, self._game.teams
        facts = [f"{away.name} at {home.name}", "scripted, not a real game" if game.scripted else game.date]
        facts += [
            f"{len(self._plays.possessions)} possessions",
            "no play-by-play" * (game.play_by_play is None),
        ]
        return f"<Game {self.game_id}: {', '.join(filter(None, facts))}>"

    @cached_property
    def possessions(self) -> pd.DataFrame:
        """A row for each possession, which an offensive rebound starts anew."""
        return self._named(tables.possessions_table({self.game_id: self._plays.possessions}))

    @cached_property
    def stories(self) -> pd.DataFrame:
        """Each possession's `story`, as a coach would tell it, beside the scorer's `description`."""
        told = stories(self._game, self._plays, words.name_lookup(self._game.players))
        when = ["game_id", "possession_id", "period", "start_clock", "team_id", "team"]
        return self.possessions.assign(story=pd.array(told, str))[[*when, "story", "description", "points"]]

    @cached_property
    def actions(self) -> pd.DataFrame:
        """A row for each pass, shot, turnover, and foul that gives free throws."""
        return self._named(tables.actions_table({self.game_id: self._plays.actions}))

    @cached_property
    def events(self) -> pd.DataFrame:
        """A row for each screen, hand-off, drive, cut, post-up, isolation and transition."""
        return self._named(tables.events_table({self.game_id: self._plays.events}))

    @cached_property
    def matchups(self) -> pd.DataFrame:
        """A row for each attacker and defender who guarded him, with their seconds, shots and points."""
        return self._named(tables.matchups_table({self.game_id: self._plays.matchups}))

    @cached_property
    def decisions(self) -> pd.DataFrame:
        """A row for each pass and shot that was a choice, and each turnover, with its value and verdict."""
        self._workspace.warn_of_no_skill("Verdicts are left empty.")
        return self._named(self._workspace.decisions(self._game, self._plays))

    @cached_property
    def frames(self) -> pd.DataFrame:
        """A row for each frame in which someone has the ball and his next second is tracked, scored."""
        return self._named(frames_table(self._game, self._plays, self._workspace.model))

    @cached_property
    def passes(self) -> pd.DataFrame:
        """The passes of `actions`, with what each added.

        `value_added` is the decision's `advantage`: `value_after` the catch, less `value_before`, as the
        passer's touch began. It is missing where the pass was not a choice, or its catch is not tracked.
        """
        judged = self.decisions.dropna(subset="action_id").rename(columns={"advantage": "value_added"})
        judged["value_before"] = judged["value_after"] - judged["value_added"]
        passes = self.actions.query("action == 'pass'").drop(columns=["action", "points", "event_number"])
        return passes.join(judged.set_index("action_id")[_PASS_VALUES], on="action_id").reset_index(drop=True)

    @cached_property
    def players(self) -> pd.DataFrame:
        """A row for each player, with his team, shirt number, position and build."""
        rows = pd.DataFrame(map(asdict, self._game.players.values()))
        return self._named(rows.drop(columns="name"))

    @cached_property
    def play_by_play(self) -> pd.DataFrame:
        """The scorekeeper's log, which possessions and actions join on `event_number`."""
        if self._game.play_by_play is None:
            raise LibraryError(f"Game {self.game_id} has no play-by-play: import it with one.")
        return self._named(self._game.play_by_play.assign(game_id=self.game_id))

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each run: when it began, its `points` and `opponent_points`, and the score before it."""
        return self._report_table(self._facts.runs)

    @cached_property
    def stints(self) -> pd.DataFrame:
        """A row for each five's unbroken time on the floor, tracked or not, with the columns of `runs`."""
        return self._report_table(self._facts.stints)

    @cached_property
    def four_factors(self) -> pd.DataFrame:
        """A row for each team: the four factors and second chances, and the counts behind them."""
        return self._report_table(self._facts.four_factors.reset_index())

    @cached_property
    def periods(self) -> pd.DataFrame:
        """A row for each team and period: its points, split by how they came, and those expected."""
        return self._report_table(self._facts.ledger.reset_index())

    @cached_property
    def box_score(self) -> pd.DataFrame:
        """A row for each who played: his seconds, points, plus-minus, and value added with its parts."""
        return self._report_table(self._facts.players.reset_index())

    @cached_property
    def logged_plays(self) -> pd.DataFrame:
        """A row for each shot, trip to the line and turnover in the play-by-play, tracked or not."""
        rows = self._facts.logged
        replay = rows["possession_id"].astype("Int64").mask(rows["possession_id"] == NOBODY)
        numbers = self._facts.log["event_number"].to_numpy()[rows["row"]]
        return self._report_table(rows.assign(possession_id=replay, event_number=numbers))

    def possession(self, possession_id: int) -> PossessionView:
        """One possession, which plays."""
        clip = clip_of(self._game, self._plays, int(possession_id))
        return PossessionView(self._workspace, Position(self._game, self._plays, clip))

    def scene(self, period: int, clock: float | str) -> SceneView:
        """The scene at a time on the game clock, as "7:32" or in seconds. A ball in the air is put back."""
        if isinstance(period, str) or period < 1:
            raise InputError(f"A period is a number from 1, with 5 for overtime, not “{period}”.")
        return SceneView.at(
            self._workspace, self.locate_moment(Moment(self.game_id, period, lookup.clock_seconds(clock)))
        )

    def review(
        self, kind: review.Kind = "costliest", team: int | str | None = None, player: int | str | None = None
    ) -> pd.DataFrame:
        """The `costliest` decisions, the `best`, or those that `missed` an open man: the largest first."""
        lookup.check("kind of review", kind, get_args(review.Kind))
        self._workspace.warn_of_no_skill("So it calls no decision costly or best.")
        team_id = None if team is None else lookup.team_id(team, self._game.teams)
        player_id = None if player is None else lookup.player_key(player, self._game.players, "in this game")
        rows = review.clear_decisions(self._scores(), kind, team_id, player_id)
        name = words.name_lookup(self._game.players)
        rows.insert(2, "description", [words.describe_action(row, name) for row in rows.itertuples()])
        rows.insert(3, "judgement", [words.describe_verdict(row, name) for row in rows.itertuples()])
        rows.insert(4, "gain", rows.pop("gain"))
        return self._named(for_export(rows, self.game_id, self._plays))

    def rotations(
        self,
        kind: rotation_review.Kind = "worst",
        team: int | str | None = None,
        player: int | str | None = None,
    ) -> pd.DataFrame:
        """A defense's `worst` or `best` rotations, against a simulated usual one: the largest first."""
        lookup.check("kind of rotation", kind, get_args(rotation_review.Kind))
        self._workspace.warn_of_no_skill("So it calls no rotation good or bad.")
        team_id = None if team is None else lookup.team_id(team, self._game.teams)
        player_id = None if player is None else lookup.player_key(player, self._game.players, "in this game")
        rows = self._rotations.clear(kind, team_id, player_id)
        rows.insert(0, "game_id", self.game_id)
        return self._named(rows)

    def decisions_by_player(self, team: int | str) -> pd.DataFrame:
        """For each of a team's players, his advantages, turnovers and costly choices, and their points."""
        self._workspace.warn_of_no_skill("So it calls no decision costly or best.")
        totals = review.decision_totals(self._scores(), lookup.team_id(team, self._game.teams))
        return self._named(totals.reset_index())

    def points_against_expected(
        self, team: int | str, by: Literal["period", "player"] = "period", defending: bool = False
    ) -> pd.DataFrame:
        """What a team scored, or allowed, beside what its shots and free throws were expected to give."""
        lookup.check("way to sum points", by, ("period", "player"))
        if self._game.play_by_play is None:
            raise LibraryError(f"Game {self.game_id} has no play-by-play, so its points are not known.")
        rows = review.points_against_expected(
            self._scores(), lookup.team_id(team, self._game.teams), by, defending
        )
        return self._named(rows.reset_index().rename(columns={"player": "player_id"}))

    def locate_moment(self, moment: Moment) -> Position:
        """Refuses what Replay would only warn of: a script would go on with the wrong scene."""
        position = locate(self._game, self._plays, moment)
        if not position.is_tracked:
            raise InputError(f"Game {self.game_id} has no tracked play at that time.")
        if position.problems:
            raise InputError(" ".join(position.problems))
        return position

    @cached_property
    def _rotations(self) -> rotation_review.GameRotations:
        return rotation_review.GameRotations(self._game, self._plays, self._workspace.model)

    def _scores(self) -> GameScores:
        return self._workspace.game_scores(self.game_id)

    @cached_property
    def _facts(self) -> GameFacts:
        return GameFacts(self._game, self._plays, self._scores())

    def _report_table(self, rows: pd.DataFrame) -> pd.DataFrame:
        """With the team's id in place of its side, and without rows of the play-by-play."""
        team_id = rows["side"].map(lambda side: self._game.teams[side].team_id).rename("team_id")
        rest = rows.drop(columns=["side", "row", "first_row", "last_row"], errors="ignore")
        return self._named(pd.concat([team_id, rest], axis=1))

    def _named(self, rows: pd.DataFrame) -> pd.DataFrame:
        return tables.with_names(rows, self._game.teams, self._game.players)
