"""Where a drawn play starts: a formation or an inbound, who plays, and a defense that stands to match."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache

import msgspec
import numpy as np
from msgspec.structs import replace

from qball import court, league
from qball.analysis.edits import ball_given, moved, spots_in, steered, ten_of
from qball.demo.movement import BALL_WEIGHT, PERSONAL_SPACE, RIM_WEIGHT, direction
from qball.drawing import Drawing
from qball.errors import InputError
from qball.game import Player
from qball.matchups import paired
from qball.models.card import Card
from qball.paths import ASSETS
from qball.scene import FORMAT, Scene, ScenePlayer, to_scene
from qball.simulation.play import is_inbound

FIRST_SET = "four_out"  # that the page opens on
_ON_BALL_FEET = 4.5
_USUAL_INCHES = 79.0


class StartingSet(msgspec.Struct, frozen=True):
    title: str
    spots: list[tuple[float, float]]  # from the point guard to the center
    handler: int = 0
    inbound: bool = False


class _StartingSets(msgspec.Struct):
    shot_clock: float
    team_ids: tuple[int, int]
    player_ids: list[int]
    sets: dict[str, StartingSet]


@cache
def _shipped() -> _StartingSets:
    return msgspec.convert(tomllib.loads((ASSETS / "starting_sets.toml").read_text("utf-8")), _StartingSets)


def starting_sets() -> dict[str, StartingSet]:
    """The formations and the inbounds, by name."""
    return _shipped().sets


def from_set(name: str, like: Scene | None = None) -> Drawing:
    """An empty drawing in one of the `starting_sets`, with the players of the scene that it is `like`."""
    shipped = _shipped()
    if name not in shipped.sets:
        raise InputError(f"There is no formation “{name[:40]}”: choose from {', '.join(shipped.sets)}.")
    ids, teams = list[int | None](shipped.player_ids), list[int | None](shipped.team_ids)
    if like:
        ids = [player.player_id for player in ten_of(like)]
        teams = [like.offense_team_id, like.defense_team_id]
        if any(player.path for player in like.offense):  # a real frame lists its players in no order
            ids = [*_by_height(ids[:5], league.known_players()), *_by_height(ids[5:], league.known_players())]
    chosen = shipped.sets[name]
    offense = court.spots_of(np.array(chosen.spots))
    spots = np.r_[offense, guarding(offense, chosen.handler)]
    return Drawing(title=chosen.title, scene=standing(spots, ids, teams, chosen.handler, shipped.shot_clock))


def standing(
    spots: np.ndarray, ids: Sequence[int | None], teams: Sequence[int | None], handler: int, shot_clock: float
) -> Scene:
    """A scene of ten who stand still on these (10,) spots."""
    ten = [
        ScenePlayer(player_id=player_id, x=round(spot.real, 1), y=round(spot.imag, 1), vx=0.0, vy=0.0)
        for player_id, spot in zip(ids, spots.tolist(), strict=True)
    ]
    return Scene(
        format=FORMAT,
        handler=handler,
        held_seconds=1.0,
        shot_clock=shot_clock,
        offense=ten[:5],
        defense=ten[5:],
        offense_team_id=teams[0],
        defense_team_id=teams[1],
    )


def guarding(offense: np.ndarray, handler: int) -> np.ndarray:
    """(5,) where each attacker's man stands: between him and the rim, and off the ball shaded towards it."""
    sag = RIM_WEIGHT * (court.RIM_SPOT - offense) + BALL_WEIGHT * (offense[handler] - offense)
    spots = offense + direction(sag) * np.maximum(np.abs(sag), PERSONAL_SPACE)
    spots[handler] = offense[handler] + _ON_BALL_FEET * direction(court.RIM_SPOT - offense[handler])
    return _on_court(spots)


def with_spot(scene: Scene, slot: int, x: float, y: float) -> Scene:
    """One of the ten starts elsewhere, from a standstill. The defense shifts with an attacker."""
    if slot != scene.handler:
        x, y = court.xy_of(_on_court(np.array(complex(x, y)))).tolist()
    edited = steered(moved(scene, slot, x, y), slot, (0.0, 0.0))
    return _defense_shifted(scene, edited) if slot < 5 else edited


def with_ball(scene: Scene, slot: int) -> Scene:
    """Another attacker starts with the ball. In an inbound, he and the inbounder trade places."""
    edited, old = ball_given(scene, slot), scene.handler
    if is_inbound(scene):
        for mover, place in ((slot, scene.offense[old]), (old, scene.offense[slot])):
            edited = moved(edited, mover, place.x, place.y)
    return _defense_shifted(scene, replace(edited, held_seconds=scene.held_seconds))


def with_team(
    scene: Scene, defending: bool, team_id: int, players: Mapping[int, Player], card: Card
) -> Scene:
    """The five who played most for a team, the tallest for the tallest. Team 0 is five average players."""
    played = {record.player_id: record.seconds_on_offense for record in card.players}
    side, others = ("defense", scene.offense) if defending else ("offense", scene.defense)
    roster = {key for key, player in players.items() if team_id and player.team_id == team_id}
    roster -= {player.player_id for player in others}
    five = sorted(roster, key=lambda key: (-played.get(key, 0), key))[:5]
    ids = _by_height([*five, *[None] * (5 - len(five))], players)
    old = getattr(scene, side)
    order = sorted(range(5), key=lambda slot: _inches(old[slot].player_id, players))
    new = [replace(player, player_id=ids[order.index(slot)]) for slot, player in enumerate(old)]
    changed = replace(scene, **{side: new, f"{side}_team_id": team_id or None})
    return to_scene(msgspec.to_builtins(changed))


def _defense_shifted(before: Scene, after: Scene) -> Scene:
    """Each defender moves as far as his usual spot has, so that one who was placed by hand keeps his lean."""
    usual, now = (guarding(spots_in(scene)[:5], scene.handler) for scene in (before, after))
    defenders = spots_in(before)[5:]
    spots = _on_court(defenders + (now - usual)[paired(defenders, usual)]).round(1)
    for slot, spot in enumerate(spots.tolist(), 5):
        after = moved(after, slot, spot.real, spot.imag)
    return after


def _on_court(spots: np.ndarray) -> np.ndarray:
    return np.clip(spots.real, 1, court.LENGTH - 1) + 1j * np.clip(spots.imag, 1, court.WIDTH - 1)


def _by_height(ids: Sequence[int | None], players: Mapping[int, Player]) -> list[int | None]:
    return sorted(ids, key=lambda player_id: _inches(player_id, players))


def _inches(player_id: int | None, players: Mapping[int, Player]) -> float:
    player = players.get(player_id or 0)
    return (player and player.height_inches) or _USUAL_INCHES
