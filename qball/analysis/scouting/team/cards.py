"""A card for each player: his roles, his open three, and whether to help off him."""

from dataclasses import replace

from qball.analysis.scouting.document import Card, Figure, Text
from qball.analysis.scouting.team import words
from qball.analysis.scouting.team.figures import Scout, percentage
from qball.analysis.scouting.team.splits import Split
from qball.game import Player

_ROLES_SHOWN = 4
# A role is his if he has this many of the team's plays of that kind, and this share of them.
_ROLE_PLAYS, _ROLE_SHARE = 4, 0.05
_ENOUGH_SHOTS = 15  # to say where else he scores
_MID_RANGE_SHARE, _RIM_SHARE, _DRIVE_SHARE = 0.33, 0.55, 0.1  # of his shots; of his plays on the floor
_VERDICTS = {
    "stay": Figure("Stay home.", tone="hot"),
    "close_out": Figure("Help, but get back."),
    "help": Figure("Help off him.", tone="cold"),
    "no_three": Figure("Help off him outside.", tone="cold"),
    "unknown": Figure("Too few shots to say whether to help off him."),
}


def rotation(scout: Scout) -> list[int]:
    """Everyone, by plays on the floor and then by plays finished."""

    def played(player_id: int) -> tuple[int, int]:
        return scout.team.tally(_on_floor(player_id)).plays, scout.team.tally(scout.shots(player_id)).plays

    return sorted(scout.totals.players, key=played, reverse=True)


def player_card(scout: Scout, player_id: int) -> Card:
    team, floor, player = scout.team, _on_floor(player_id), scout.totals.players[player_id]
    facts: list[tuple[str, Text]] = []
    if played := team.tally(floor).plays:
        facts.append(("On the floor", percentage(played, team.tally(Split()).scored, team.link(floor))))
    roles = [("Finishes", scout.shots(player_id)), *_roles(scout, player_id)]
    facts += [(name, _with_unit(team.points(split))) for name, split in roles if team.tally(split).plays]
    if team.tally(open_threes := scout.shots(player_id, "open_three")).known:
        facts.append(("Open threes made", team.made(open_threes)))
    return Card(player.name, _described(player, scout.totals.team.team_id), _verdict(scout, player_id), facts)


def _verdict(scout: Scout, player_id: int) -> Text:
    shooter = scout.shooter(player_id)
    verdict = shooter.verdict
    parts: list[str | Figure] = [_VERDICTS[verdict]]
    if verdict == "no_three":
        parts += [" He takes ", scout.three_share(player_id), " of his shots from three."]
    elif verdict != "unknown":
        parts += [" Left open, he makes about ", scout.open_three(player_id), " of his threes."]
    is_unproven = verdict == "close_out" and shooter.has_a_shooters_rate
    if is_unproven:
        parts += [" But they are only ", scout.three_share(player_id), " of his shots."]
    if is_unproven or verdict in ("help", "no_three"):
        parts.append(_other_threat(scout, player_id))
    return parts


def _other_threat(scout: Scout, player_id: int) -> str:
    """So that "help off him" is not taken for "leave him"."""
    shots, rim, mid_range = (
        scout.team.tally(scout.shots(player_id, ending)).plays for ending in ("shot", "rim", "mid_range")
    )
    drives = scout.team.tally(Split("drive", role="handler", players=(player_id,))).scored
    if shots < _ENOUGH_SHOTS:
        return ""
    if drives >= _DRIVE_SHARE * scout.team.tally(_on_floor(player_id)).plays:
        return " Close out short: he wants to drive."
    if mid_range >= _MID_RANGE_SHARE * shots:
        return " Pick him up inside the arc: he shoots from mid-range."
    return " Keep a body on him at the rim." if rim >= _RIM_SHARE * shots else ""


def _roles(scout: Scout, player_id: int) -> list[tuple[str, Split]]:
    """His main ones, by his plays in each times his share of his team's."""
    weights = {}
    for (action, role), name in words.ROLES.items():
        split = Split(action, role=role, players=(player_id,))
        own, whole = scout.team.tally(split).plays, scout.team.tally(Split(action)).plays
        if own >= max(_ROLE_PLAYS, _ROLE_SHARE * whole):
            weights[name, split] = own * own / whole
    return sorted(weights, key=weights.__getitem__, reverse=True)[:_ROLES_SHOWN]


def _with_unit(points: Figure) -> Figure:
    return replace(points, text=f"{points.text} pts") if points.interval else points


def _on_floor(player_id: int) -> Split:
    return Split(role="floor", players=(player_id,))


def _described(player: Player, team_id: int) -> str:
    feet, inches = divmod(round(player.height_inches or 0), 12)
    jersey = player.jersey if player.team_id in (0, team_id) else ""  # a trade changes his number
    return " · ".join(
        filter(None, (jersey and f"#{jersey}", player.position, f"{feet}′{inches}″" * bool(feet)))
    )
