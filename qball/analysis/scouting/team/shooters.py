"""How often a player would make an open three, and so whether his man may leave him.

    usual = (threes made + 290 * prior) / (threes + 290)        prior = 0.329 + 0.04 * ln(threes a game / 2)
    open  = usual + 0.04 * (the share of his threes that are not open)

The prior and its weight are a beta-binomial fit to the play-by-play of the shipped model's training and
validation games. Coaches let good shooters shoot, so how many he takes says as much as a season's makes.
"""

from dataclasses import dataclass
from math import log, sqrt
from typing import Literal

from qball.analysis.rankings.shrinkage import Z_95
from qball.analysis.scouting.team.tally import Estimate, share
from qball.analysis.scouting.team.totals import Shooting

Verdict = Literal["stay", "close_out", "help", "no_three", "unknown"]

_PRIOR_RATE, _PRIOR_SLOPE, _PRIOR_THREES = 0.329, 0.04, 290
_USUAL_THREES_A_GAME = 2.0
_OPEN_BONUS = 0.04  # how much more often the league makes an open three than any other
_USUAL_OPEN_SHARE, _USUAL_OPEN_THREES = 0.55, 10  # of the league's tracked threes; and that share's weight
STAY_RATE, _HELP_RATE = 0.375, 0.345  # the league's open three; and the lowest quarter of those who take any
_FAIR_RATE, _FAIR_THREES = 0.365, 25  # a little over the league's rate on all threes; and enough to show it
_MANY_A_GAME = 4.0  # a man who takes this many gets them off quickly, so a fair rate is danger enough
# A sentence that is read aloud names only those who are well clear of the league's open three.
FEARED_RATE, _HARMLESS_RATE = 0.395, 0.335
_RARE_SHARE = 0.12  # of his shots: a man who takes fewer threes than this is no shooter
_LEAGUE_SHARE, _LEAGUE_RATE = 0.28, 0.352  # of the league's shots that are threes; and of those that go in
_FEWEST_SHOTS = 30  # below this, nothing is said against his shooting


@dataclass(frozen=True)
class Shooter:
    logged: Shooting
    tracked_threes: int = 0
    open_threes: int = 0  # of the tracked

    @property
    def a_game(self) -> float:
        """His threes a game, with one usual game among his own."""
        return (self.logged.threes + _USUAL_THREES_A_GAME) / (self.logged.games + 1)

    @property
    def open_rate(self) -> Estimate:
        logged = self.logged
        prior = _PRIOR_RATE + _PRIOR_SLOPE * log(self.a_game / _USUAL_THREES_A_GAME)
        evidence = logged.threes + _PRIOR_THREES
        usual = (logged.threes_made + _PRIOR_THREES * prior) / evidence
        open_threes = self.open_threes + _USUAL_OPEN_THREES * _USUAL_OPEN_SHARE
        rate = usual + _OPEN_BONUS * (1 - open_threes / (self.tracked_threes + _USUAL_OPEN_THREES))
        margin = Z_95 * sqrt(rate * (1 - rate) / evidence)
        return Estimate(rate, rate - margin, rate + margin)

    @property
    def looks_for_threes(self) -> bool:
        return self.logged.threes >= _LEAGUE_SHARE * self.logged.shots

    @property
    def has_a_shooters_rate(self) -> bool:
        return self.open_rate.value >= (_FAIR_RATE if self.a_game >= _MANY_A_GAME else STAY_RATE)

    @property
    def verdict(self) -> Verdict:
        logged, rate = self.logged, self.open_rate
        has_few_shots = logged.shots < _FEWEST_SHOTS
        # The prior doubts a man who takes few, but nobody is left open while he has been making them.
        is_making_them = logged.threes_made > _FAIR_RATE * max(logged.threes, _FAIR_THREES)
        if from_three := share(logged.threes, logged.shots):
            needs_proof = has_few_shots or is_making_them
            if (from_three.high if needs_proof else from_three.value) < _RARE_SHARE:
                return "no_three"
        if self.has_a_shooters_rate:
            # A star takes many threes because he takes many shots, so the prior flatters him.
            return "stay" if self.looks_for_threes or rate.low > _LEAGUE_RATE else "close_out"
        # A reserve takes few because he plays little, so the prior wrongs him.
        if has_few_shots or (self.looks_for_threes and logged.threes < _FAIR_THREES):
            return "unknown"
        return "help" if rate.value < _HELP_RATE and not is_making_them else "close_out"

    @property
    def is_harmless(self) -> bool:
        """From three, and on enough of his own shots for a coach to say so aloud."""
        is_shown = self.verdict == "help" and self.logged.threes >= _FAIR_THREES
        return (is_shown or self.verdict == "no_three") and self.open_rate.value < _HARMLESS_RATE
