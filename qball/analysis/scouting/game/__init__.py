"""Scout's report on one game: its story, and the figures behind it."""

from collections.abc import Iterator

import numpy as np

from qball.analysis.review import score_line
from qball.analysis.scouting.document import Document
from qball.analysis.scouting.game import score_sections, tracked_sections, value_sections
from qball.analysis.scouting.game.chances import TRACKED_SHARE
from qball.analysis.scouting.game.factor_section import four_factors
from qball.analysis.scouting.game.facts import GameFacts, has_log
from qball.analysis.scouting.game.result import extent
from qball.analysis.scouting.game.story import story
from qball.analysis.scouting.game.words import Words, periods_name
from qball.analysis.season.game_scores import GameScores
from qball.analysis.wording import counted
from qball.game import AWAY, HOME, Game, Plays

_SCRIPTED = "Scripted demo: these plays were written to show Q-Ball, and are not a real game."
_NO_LOG = (
    "This game has no play-by-play, so its score, runs, stints, four factors, shot-making and value added "
    "cannot be known. What follows is from the tracking alone."
)


def game_report(game: Game, plays: Plays, scores: GameScores | None) -> Document:
    """`game` is loaded `keyed`. With no `scores`, the report says so where it needs the model."""
    title = f"{game.teams[AWAY].name} at {game.teams[HOME].name}"
    if not has_log(game):
        words = Words(game, np.unique(game.tracking.player_ids).tolist())
        sections = [
            tracked_sections.matchups(plays, words, ()),
            tracked_sections.decisions(plays, words, scores),
        ]
        return Document(title, game.date, [], sections, f"{_SCRIPTED} " * game.scripted + _NO_LOG)

    facts = GameFacts(game, plays, scores)
    words = Words(game, facts.players.index.tolist())
    sections = [
        score_sections.flow(facts, words),
        value_sections.shot_quality(facts, words),
        four_factors(facts, words),
        value_sections.players(facts, words),
        tracked_sections.matchups(
            plays, words, facts.logged.loc[facts.logged["intentional"], "possession_id"]
        ),
        tracked_sections.decisions(plays, words, scores),
        score_sections.stints(facts, words),
    ]
    subtitle = " · ".join(filter(None, [score_line(game), game.date]))
    return Document(title, subtitle, story(facts, words), sections, " ".join(_cautions(facts)))


def _cautions(facts: GameFacts) -> Iterator[str]:
    if facts.game.scripted:
        yield _SCRIPTED
    elif not facts.is_complete:
        yield f"The play-by-play covers only {extent(facts)}, and so does this report."
    tracked = facts.logged["tracked"]
    if tracked.sum() < TRACKED_SHARE * len(tracked):
        periods = np.unique(facts.logged.loc[tracked, "period"]).tolist()
        where = (
            f", all in {periods_name(periods)}" if 0 < len(periods) < facts.log["period"].nunique() else ""
        )
        yield (
            f"The tracking has {tracked.sum()} of the {counted(len(tracked), 'play')}{where}. Shot quality, "
            "matchups, decisions and clips are of those alone; the rest counts every play."
        )
    if facts.scores is None:
        yield "This game is not scored yet, so shot quality, value added and decisions are missing."
