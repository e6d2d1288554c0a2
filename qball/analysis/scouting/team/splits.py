"""The sets of a team's plays that its report counts, and the search that lists each."""

from typing import Any, NamedTuple

from qball.analysis.decisions import SPOTS
from qball.analysis.find import Filter
from qball.plays.events import COVERAGES, SCREENER_COVERAGES

THREE_ZONES = ("corner", "three")  # "far" is mostly heaves at the buzzer
_ENDINGS: dict[str, dict[str, Any]] = {
    "": {},
    "turnover": {"results": ("turnover",)},
    "any_three": {"shots": ("three",)},
    "layup": {"shots": ("layup", "dunk")},
    "shot": {"zones": SPOTS},
    "open_three": {"zones": THREE_ZONES, "openness": ("wide_open",)},
    **{zone: {"zones": (zone,)} for zone in SPOTS},
}


class Split(NamedTuple):
    """With nothing set, it is all of a team's attacking plays."""

    action: str = ""  # an event, or a coverage of a ball screen
    ending: str = ""  # of `_ENDINGS`; or "own", where the first of `players` ended it
    role: str = ""  # of `players`: "handler" (and then his screener), "screener", "shooter" or "floor"
    players: tuple[int, ...] = ()
    defending: bool = False

    def search(self, team_id: int | None, recent: int | None = None) -> Filter:
        """What Find lists these plays for: a team's, or with None the whole library's."""
        fields: dict[str, Any] = {"defense_team_id" if self.defending else "team_id": team_id}
        if self.action in COVERAGES + SCREENER_COVERAGES:
            kind = "coverages" if self.action in COVERAGES else "screener_coverages"
            fields |= {"actions": ("ball_screen",), kind: (self.action,)}
        elif self.action:
            fields["actions"] = (self.action,)
        if self.role == "floor":
            fields["on_defense" if self.defending else "on_court"] = self.players
        elif self.role:
            fields |= dict(zip(("player_id", "partner_id"), self.players, strict=False), role=self.role)
        fields |= {"shooter_id": self.players[0]} if self.ending == "own" else _ENDINGS[self.ending]
        return Filter(recent=recent, **fields)
