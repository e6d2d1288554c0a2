"""How to guard a handler's pick and roll."""

from qball.analysis.scouting.document import Figure
from qball.analysis.scouting.team import words
from qball.analysis.scouting.team.counting import MAIN_HANDLERS
from qball.analysis.scouting.team.figures import Scout, unnamed
from qball.analysis.scouting.team.shooters import FEARED_RATE
from qball.analysis.scouting.team.splits import Split
from qball.analysis.scouting.team.tally import Estimate

ENOUGH_PLAYS = 20  # for a sentence to say what they score
ENOUGH_TO_NAME = 8  # for one to say who runs them
_LEAST_GAP = 0.05  # points a play: nobody changes a coverage for less


def main_handlers(scout: Scout) -> list[Split]:
    """The ball screens of those who use the most."""
    handlers = scout.splits("handler", 1, "ball_screen")[:MAIN_HANDLERS]
    return [split for split in handlers if scout.team.tally(split).plays >= ENOUGH_TO_NAME]


def guarding(scout: Scout, screens: Split) -> list[str | Figure]:
    """One sentence: which coverage has worked, if the plays tell, and whether his man may go under."""
    player_id = screens.players[0]
    name, verdict = scout.names[player_id], scout.shooter(player_id).verdict
    tried = [screens._replace(action=coverage) for coverage in words.COVERAGES]
    tried = [split for split in tried if scout.team.tally(split).known >= ENOUGH_PLAYS]
    # Defenders go under a shooter only where he is out of range, so those plays say nothing of the choice.
    tried = [split for split in tried if split.action != "under" or verdict in ("help", "no_three")]
    parts: list[str | Figure] = [f"On {name}’s pick and roll, "]
    found = _best(scout, tried) if len(tried) > 1 else None
    if len(tried) < 2:
        tally = scout.team.tally(screens)
        if tally.known >= ENOUGH_PLAYS:
            parts += ["which scores ", *scout.team.spoken_points(screens, " a play"), ", "]
        else:
            parts += ["which is in ", scout.team.share(screens, Split()), " of their plays, "]
        parts.append(f"{_commonest(scout, screens)}there are too few plays to say which coverage works")
    elif found:
        best, other, is_clear = found
        parts += [
            f"{words.DOING[best.action]} has worked best{'' if is_clear else ', though it may be chance'}: "
        ]
        parts += [*scout.team.spoken_points(best, " a play"), ", against ", *scout.team.spoken_points(other)]
        parts.append(f" for {words.DOING[other.action]}")
    else:
        parts += [
            "which scores ",
            *scout.team.spoken_points(screens, " a play"),
            ", no coverage has clearly done best",
        ]
    is_settled = found and found[0].action != "under" and verdict != "stay"
    return [*parts, *([] if is_settled else _going_under(scout, player_id)), "."]


def _commonest(scout: Scout, screens: Split) -> str:
    counts = {each: scout.team.tally(screens._replace(action=each)).plays for each in words.COVERAGES}
    first, second = sorted(counts, key=counts.__getitem__, reverse=True)[:2]
    is_plain = counts[first] >= max(ENOUGH_TO_NAME, counts[second] + 1)
    return f"teams most often {words.DO[first]}, but " if is_plain else ""


def _best(scout: Scout, tried: list[Split]) -> tuple[Split, Split, bool] | None:
    """The best coverage, the commonest other, and whether the gap is more than chance.

    Each is measured against what it allows across the league, because teams choose when to use it. The best
    must also have allowed the fewest real points.
    """

    def steadiest(split: Split) -> Estimate:
        estimate = scout.team.earned(split) or scout.team.tally(split).points_per_play
        assert estimate is not None  # it has enough known plays
        return estimate

    def over_usual(split: Split) -> float:
        league, anyone = scout.league, unnamed(split)
        usual = (scout.team.earned(split) and league.earned(anyone)) or league.tally(anyone).points_per_play
        return steadiest(split).value - (usual.value if usual else 0)

    def real(split: Split) -> float:
        return scout.team.tally(split).points / scout.team.tally(split).known

    best = min(tried, key=over_usual)
    other = max((split for split in tried if split != best), key=lambda split: scout.team.tally(split).plays)
    gap = min(steadiest(other).value - steadiest(best).value, real(other) - real(best))
    if best != min(tried, key=real) or gap < _LEAST_GAP:
        return None
    return best, other, steadiest(best).compared(steadiest(other)) < 0


def _going_under(scout: Scout, player_id: int) -> list[str | Figure]:
    shooter = scout.shooter(player_id)
    makes: list[str | Figure] = [scout.open_three(player_id), " of his open threes"]
    if shooter.verdict == "no_three":
        return ["; go under, because he hardly shoots threes"]
    if shooter.verdict == "stay" and shooter.open_rate.value >= FEARED_RATE:
        return ["; never go under, because he makes about ", *makes]
    if shooter.is_harmless:
        return ["; you can go under, as he makes only about ", *makes]
    return []
