"""A team's totals as the figures of its report: each with its count, its interval and its link."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from qball.analysis.find import Filter, find_link
from qball.analysis.scouting.document import Figure, Tone
from qball.analysis.scouting.team.shooters import Shooter
from qball.analysis.scouting.team.splits import Split
from qball.analysis.scouting.team.tally import Estimate, Tally, share
from qball.analysis.scouting.team.totals import Shooting, TeamTotals, Totals
from qball.analysis.wording import counted, number, short_names

SMALL_SAMPLE = 500  # plays: with fewer, points a play are unsure by over 0.1, so earned points stand beside
_TINY_SAMPLE = 150
_FEWEST_FOR_TONE = 10  # plays: among a report's hundreds of figures, some tiny ones stand out by chance
NOTHING = Figure("–")
_TONES: dict[int, Tone] = {1: "hot", 0: "", -1: "cold"}


@dataclass(frozen=True, eq=False)
class Figures:
    """Of a team, or of the league that it is compared with."""

    totals: Totals
    has_clips: bool  # false for a bundle's totals, whose games need not be in the library
    shows_earned: bool  # false where the model has shown no skill
    league: "Figures | None" = None
    team_id: int | None = None
    recent: int | None = None

    def tally(self, split: Split) -> Tally:
        # Every play of the league has one team attacking and another defending.
        return self.totals.of(split if self.team_id else split._replace(defending=False))

    def link(self, split: Split) -> str:
        listed = self.has_clips and self.tally(split).plays
        return find_link(split.search(self.team_id, self.recent)) if listed else ""

    def link_at_both_ends(self, five: Split) -> str:
        return find_link(Filter(on_floor=five.players, recent=self.recent)) if self.has_clips else ""

    def share_of(self, split: Split, whole: Split) -> Estimate | None:
        return share(self.tally(split).plays, self.tally(whole).plays)

    def earned(self, split: Split) -> Estimate | None:
        return self.tally(split).earned_per_play if self.shows_earned else None

    def share(self, split: Split, whole: Split) -> Figure:
        """How many of the plays of `whole` are also those of `split`."""
        # The league has no figure for a player's share of his team, or for how often he finishes himself.
        is_comparable = split.players == whole.players and split.ending != "own"
        usual = (
            self.league.share_of(unnamed(split), unnamed(whole)) if self.league and is_comparable else None
        )
        return percentage(self.tally(split).plays, self.tally(whole).plays, self.link(split), usual)

    def made(self, split: Split) -> Figure:
        """The share of these shots that went in."""
        tally, usual = self.tally(split), self.league and self.league.tally(unnamed(split))
        usual_rate = share(usual.made, usual.known) if usual else None
        figure = percentage(tally.made, tally.known, self.link(split), usual_rate)
        return replace(figure, count=counted(tally.plays, "shot")) if tally.known else figure

    def points(self, split: Split) -> Figure:
        """Points a play."""
        tally = self.tally(split)
        if not tally.plays:
            return NOTHING
        count, real = counted(tally.plays, "play"), tally.points_per_play
        if real is None:
            return Figure(NOTHING.text, count, link=self.link(split))
        earned = self.earned(split) if tally.known < SMALL_SAMPLE else None
        return Figure(
            number(real.value),
            count,
            f"{number(real.low)}–{number(real.high)}",
            self.link(split),
            _TONES[self.points_compared(split)],
            f"{number(earned.value)} earned" if earned else "",
        )

    def spoken_points(self, split: Split, unit: str = "") -> list[str | Figure]:
        """For a sentence. With very few plays, the earned points are part of what is read aloud."""
        points = self.points(split)
        if points.beside and self.tally(split).known < _TINY_SAMPLE:
            return [replace(points, beside=""), f"{unit} ({points.beside})"]
        return [points, unit]

    def points_compared(self, split: Split) -> int:
        """1 or -1 where these plays clearly score more or less than the league's, and earn so too."""
        if self.league is None or self.tally(split).known < _FEWEST_FOR_TONE:
            return 0
        real, usual = self.tally(split).points_per_play, self.league.tally(unnamed(split)).points_per_play
        earned, usually_earned = self.earned(split), self.league.earned(unnamed(split))
        side = real.compared(usual) if real and usual else 0
        if earned and usually_earned and self.tally(split).known < SMALL_SAMPLE:
            return side if side * (earned.value - usually_earned.value) > 0 else 0
        return side


@dataclass(frozen=True, eq=False)
class Scout:
    """What the parts of a team's report are written from."""

    totals: TeamTotals
    team: Figures
    league: Figures
    shooting: Mapping[int, Shooting]

    @cached_property
    def names(self) -> dict[int, str]:
        return short_names(self.totals.players)

    def splits(self, role: str, players: int, action: str = "") -> list[Split]:
        """Those of the attack, with any ending, that name so many players. The most played come first."""
        found = [
            (-tally.plays, split)
            for split, tally in self.totals.tallies
            if split == Split(action, "", role, split.players) and len(split.players) == players
        ]
        return [split for _, split in sorted(found)]

    def shots(self, player_id: int, ending: str = "") -> Split:
        return Split(ending=ending, role="shooter", players=(player_id,))

    def shooter(self, player_id: int) -> Shooter:
        threes, open_threes = (
            self.team.tally(self.shots(player_id, end)) for end in ("any_three", "open_three")
        )
        return Shooter(self.shooting.get(player_id, Shooting()), threes.scored, open_threes.plays)

    def open_three(self, player_id: int) -> Figure:
        """The estimate of how often he makes one. It rests on all his threes, and opens the tracked ones."""
        shooter, threes = self.shooter(player_id), self.shots(player_id, "any_three")
        count = f"{counted(shooter.logged.threes, 'three')} logged, {self.team.tally(threes).plays:,} tracked"
        return Figure(
            f"{shooter.open_rate.value:.0%}", count, _range(shooter.open_rate), self.team.link(threes)
        )

    def three_share(self, player_id: int) -> Figure:
        """The share of his logged shots that were threes. It opens his tracked shots."""
        logged = self.shooter(player_id).logged
        figure = percentage(logged.threes, logged.shots, self.team.link(self.shots(player_id, "shot")))
        tracked = self.team.tally(self.shots(player_id, "shot")).plays
        return replace(figure, count=f"{figure.count} logged, {tracked:,} tracked")


def unnamed(split: Split) -> Split:
    """The same plays by anyone, which is how the league's are counted."""
    return Split(split.action, split.ending)


def percentage(count: int, total: int, link: str, usual: Estimate | None = None) -> Figure:
    rate = share(count, total)
    if rate is None:
        return NOTHING
    is_telling = usual and max(count, usual.value * total) >= _FEWEST_FOR_TONE
    tone = _TONES[rate.compared(usual) if usual and is_telling else 0]
    return Figure(f"{rate.value:.0%}", f"{count:,} of {total:,}", _range(rate), link, tone)


def _range(rate: Estimate) -> str:
    return f"{100 * rate.low:.0f}–{rate.high:.0%}"
