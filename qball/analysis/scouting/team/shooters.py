"""How often a player would make an open three, and so whether his man may leave him.

    usual = (threes made + 290 * prior) / (threes + 290)        prior = 0.329 + 0.04 * ln(threes a game / 2)
    open  = usual + 0.05 * (the share of his threes that are not open)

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
_OPEN_BONUS = 0.05  # how much more often the league makes an open three than any other
_USUAL_OPEN_SHARE, _USUAL_OPEN_THREES = 0.45, 10  # of the league's threes; and that share's weight
STAY_RATE, HELP_RATE = 0.385, 0.345  # about the league's open three; and about an average possession
_RARE_SHARE = 0.12  # of his shots: a man who surely takes fewer threes than this is no shooter
_FEWEST_SHOTS = 30  # below this, nothing is said against his shooting


@dataclass(frozen=True)
class Shooter:
    logged: Shooting
    tracked_threes: int = 0
    open_threes: int = 0  # of the tracked

    @property
    def open_rate(self) -> Estimate:
        logged = self.logged
        a_game = (logged.threes + _USUAL_THREES_A_GAME) / (logged.games + 1)
        prior = _PRIOR_RATE + _PRIOR_SLOPE * log(a_game / _USUAL_THREES_A_GAME)
        evidence = logged.threes + _PRIOR_THREES
        usual = (logged.threes_made + _PRIOR_THREES * prior) / evidence
        open_threes = self.open_threes + _USUAL_OPEN_THREES * _USUAL_OPEN_SHARE
        rate = usual + _OPEN_BONUS * (1 - open_threes / (self.tracked_threes + _USUAL_OPEN_THREES))
        margin = Z_95 * sqrt(rate * (1 - rate) / evidence)
        return Estimate(rate, rate - margin, rate + margin)

    @property
    def verdict(self) -> Verdict:
        rate, from_three = self.open_rate.value, share(self.logged.threes, self.logged.shots)
        if from_three and from_three.high < _RARE_SHARE:
            return "no_three"
        if rate >= STAY_RATE:
            return "stay"
        if self.logged.shots < _FEWEST_SHOTS:
            return "unknown"
        return "help" if rate < HELP_RATE else "close_out"
