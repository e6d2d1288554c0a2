"""What Find can search for, and how each field is written in a link."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

from qball.analysis.decisions import SPOTS
from qball.analysis.links import Param
from qball.errors import InputError
from qball.game import SHOT_TYPES
from qball.league import PERIOD_SECONDS, REGULAR_PERIODS, SHOT_CLOCK_SECONDS, TEAMS
from qball.plays.events import COVERAGES, EVENTS, SCREENER_COVERAGES

OVERTIME = REGULAR_PERIODS + 1  # as a period to search for, it means any overtime
RESULTS = ("made", "missed", "turnover", "fouled")
SHOTS = ("three", *SHOT_TYPES)
OPEN_FEET = {"tight": (0, 4), "open": (4, 6), "wide_open": (6, float("inf"))}  # the NBA's bands
ANY_MARGIN = 99
Role = Literal["", "handler", "screener", "passer", "shooter", "defender", "floor"]
TEAM_WORDS = {team_id: team.abbreviation for team_id, team in TEAMS.items()}
_CHOICES = {
    "results": RESULTS,
    "shots": SHOTS,
    "actions": EVENTS,
    "coverages": COVERAGES,
    "screener_coverages": SCREENER_COVERAGES,
    "zones": SPOTS,
    "openness": tuple(OPEN_FEET),
}


def _words(choices: Iterable[str]) -> Param:
    """One choice is written in a link as it is typed: `ball_screen`, where a list has `ball~screen`."""
    return Param(words={(choice,): choice for choice in choices})


@dataclass(frozen=True)
class Filter:
    """A possession must meet every field that is set, and any one of a field's several values.

    `actions`, the two coverages, `player_id`, `partner_id` and `defender_id` must all be met by one event.
    With no event asked for, `player_id` ended the possession, and `defender_id` was the nearest to him then.

    role        `player_id`
    handler     uses the screen, takes the hand-off, drives, posts up or isolates; cuts, if that is the action
    screener    sets the screen, or gives the hand-off
    passer      threw the pass that led to the shot or foul, or that was lost
    shooter     shot, was fouled or lost the ball
    defender    as `defender_id`: he guards either attacker in the event
    floor       was on the floor, at either end
    """

    game_id: Annotated[str | None, Param("in_game")] = None
    team_id: Annotated[int | None, Param("team", TEAM_WORDS)] = None  # attacking
    defense_team_id: Annotated[int | None, Param("against", TEAM_WORDS)] = None
    player_id: Annotated[int | None, Param("player")] = None
    defender_id: Annotated[int | None, Param("defender")] = None
    on_court: tuple[int, ...] = ()  # all of these were attacking
    periods: tuple[int, ...] = ()
    clock: Annotated[tuple[float, float], Param("between")] = (0, PERIOD_SECONDS)  # seconds left as it ended
    results: tuple[str, ...] = ()  # of `RESULTS`; an and-one is both made and fouled
    shots: tuple[str, ...] = ()  # of `SHOTS`; a three is not also a jump shot
    role: Role = ""
    actions: Annotated[tuple[str, ...], _words(EVENTS)] = ()
    coverages: tuple[str, ...] = ()  # what the handler's man did
    screener_coverages: tuple[str, ...] = ()  # what the screener's man did
    partner_id: Annotated[int | None, Param("partner")] = None  # the other attacker in the event
    shooter_id: Annotated[int | None, Param("shooter")] = None  # who ended it, in the event or not
    matchup_id: Annotated[int | None, Param("matchup")] = None  # who was guarding the man who ended it
    on_defense: tuple[int, ...] = ()  # all of these were defending
    on_floor: tuple[int, ...] = ()  # all of these were playing, at either end
    zones: Annotated[tuple[str, ...], _words(SPOTS)] = ()  # these two find only field-goal attempts
    openness: Annotated[tuple[str, ...], _words(OPEN_FEET)] = ()
    shot_clock: tuple[float, float] = (
        0,
        SHOT_CLOCK_SECONDS,
    )  # as it ended
    margin: tuple[int, int] = (-ANY_MARGIN, ANY_MARGIN)  # the attackers' lead as it began
    second_chance: bool | None = None
    recent: int | None = None  # the last so many games: see `recent_games`
    stretch: tuple[float, ...] = ()  # two of `league.elapsed`: it ended after one, and by the other
    possession_ids: Annotated[tuple[int, ...], Param("plays")] = ()  # of `game_id`

    def __post_init__(self) -> None:
        choices = [(getattr(self, name), known) for name, known in _CHOICES.items()]
        for given, known in (*choices, ([self.role] * bool(self.role), get_args(Role)[1:])):
            _check(given, known)
        if len(self.stretch) not in (0, 2):
            raise InputError("A stretch of a game has a start and an end.")
        if self.recent is not None and self.recent < 1:
            raise InputError("The number of recent games must be 1 or more.")

    @property
    def asks_for_event(self) -> bool:
        in_event = self.player_id is not None and self.role in ("handler", "screener")
        return bool(self.actions or self.coverages or self.screener_coverages or self.partner_id or in_event)

    def changed(self, *names: str) -> list[str]:
        """Those of these fields that are set."""
        return [name for name in names if getattr(self, name) != getattr(Filter, name)]


def split_coverages(given: Sequence[str]) -> dict[str, Any]:
    """A mixed choice of coverages as the filter's two fields: "over" with "drop" asks for both."""
    _check(given, (*COVERAGES, *SCREENER_COVERAGES))
    return {
        field: tuple(word for word in given if word in _CHOICES[field])
        for field in ("coverages", "screener_coverages")
    }


def _check(given: Sequence[str], known: Sequence[str]) -> None:
    if unknown := set(given) - set(known):
        raise InputError(f"Cannot search for “{min(unknown)}”: choose from {', '.join(known)}.")
