"""A filter's choices, and a whole filter, in a coach's words."""

from collections.abc import Callable, Iterable, Mapping

from qball import league
from qball.analysis.find.filters import ANY_MARGIN, Filter
from qball.analysis.telling.phrases import Name
from qball.analysis.wording import counted, signed
from qball.league import OVERTIME_SECONDS, PERIOD_SECONDS, REGULAR_PERIODS, clock_text, when

RESULTS = {"made": "Made", "missed": "Missed", "turnover": "Turnover", "fouled": "Fouled"}
SHOTS = {"three": "Three", "jump_shot": "Jumper", "layup": "Layup", "dunk": "Dunk", "hook_shot": "Hook"}
ZONES = {
    "rim": "Rim",
    "paint": "Paint",
    "mid_range": "Mid",
    "corner": "Corner",
    "three": "Arc",
    "far": "Deep",
}
OPENNESS = {"tight": "Tight", "open": "Open", "wide_open": "Wide open"}
ROLES = {"handler": "Handler", "screener": "Screener", "passer": "Passer", "shooter": "Shooter"}
ROLES |= {"defender": "Defender", "floor": "Playing"}
_FROM = {
    "rim": "at the rim",
    "paint": "in the paint",
    "mid_range": "from mid-range",
    "corner": "from the corner",
    "three": "from above the break",
    "far": "from beyond 30 ft",
}


def margin_text(points: int) -> str:
    if abs(points) == ANY_MARGIN:
        return "ahead" if points > 0 else "behind"
    return signed(points, 0) if points else "tied"


def described(wanted: Filter, name: Name, titles: Mapping[str, str]) -> list[str]:
    """A few words for each field that is set, but for those whose controls are always in view."""

    def names(player_ids: Iterable[int]) -> str:
        return ", ".join(map(name, player_ids))

    def seconds(bounds: Iterable[float], text: Callable[[float], str]) -> str:
        return " to ".join(map(text, sorted(bounds, reverse=True)))

    words: dict[str, Callable[..., str]] = {
        "game_id": lambda game_id: titles.get(game_id, game_id),
        "possession_ids": lambda ids: counted(len(ids), "chosen play"),
        "stretch": lambda bounds: " to ".join(map(_moment_text, bounds)),
        "recent": lambda games: "last game" if games == 1 else f"last {games} games",
        "defense_team_id": lambda team_id: f"against {league.team(team_id).abbreviation}",
        "partner_id": lambda player_id: f"run with {name(player_id)}",
        "shooter_id": lambda player_id: f"finished by {name(player_id)}",
        "defender_id": lambda player_id: f"guarded by {name(player_id)}",
        "matchup_id": lambda player_id: f"{name(player_id)}’s man finished",
        "on_court": lambda ids: f"with {names(ids)}",
        "on_defense": lambda ids: f"{names(ids)} defending",
        "on_floor": lambda ids: f"{names(ids)} on the floor",
        "zones": lambda zones: " or ".join(_FROM[zone] for zone in zones),
        "openness": lambda bands: " or ".join(OPENNESS[band].lower() for band in bands),
        "clock": lambda bounds: seconds(bounds, clock_text),
        "shot_clock": lambda bounds: f"shot clock {seconds(bounds, '{:g}'.format)}",
        "margin": _margins_text,
        "second_chance": lambda again: "second chances" if again else "first chances",
    }
    return [words[field](getattr(wanted, field)) for field in wanted.changed(*words)]


def _margins_text(bounds: tuple[int, int]) -> str:
    low, high = map(margin_text, bounds)
    if low == "behind" or high == "ahead":
        return f"score {high} or worse" if low == "behind" else f"score {low} or better"
    return f"score {low}" if low == high else f"score {low} to {high}"


def _moment_text(elapsed: float) -> str:
    """The reverse of `league.elapsed`. The end of a period is its 0:00."""
    elapsed, regular = max(elapsed, 0), REGULAR_PERIODS * PERIOD_SECONDS
    if elapsed <= regular:
        period = max(int(-(-elapsed // PERIOD_SECONDS)), 1)
        return when(period, period * PERIOD_SECONDS - elapsed)
    overtime = int(-(-(elapsed - regular) // OVERTIME_SECONDS))
    return when(REGULAR_PERIODS + overtime, regular + overtime * OVERTIME_SECONDS - elapsed)
