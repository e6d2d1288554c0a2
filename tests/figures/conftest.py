import numpy as np
import pytest

from qball.models.bundle import load_model
from qball.models.card import PlayerRecord
from qball.models.factors import AROUND, COURT, HELD, FactorMaps
from qball.models.zones import HELD_EDGES, CountTable, ZoneCounts, zone_centres, zone_of
from qball.paths import ASSETS


def hill(grid, spot, feet=3.0):
    return np.exp(-0.5 * (np.abs(grid.knots() - spot) / feet) ** 2)


def known_counts(spots, events):
    """`events` is (players, spots) shots, which are also catches. Each who played is as long at each."""
    zones = zone_of(np.array([(spot.real, spot.imag) for spot in spots]))

    def by_zone(counts):
        table = np.zeros((len(counts), len(zone_centres())), int)
        table[:, zones] = counts
        table[0] = table[1:].sum(axis=0)
        return CountTable.of(table)

    frames = by_zone(200 * np.any(events, axis=1, keepdims=True) * np.ones(len(spots), int))
    next_actions = np.zeros((len(zone_centres()), len(HELD_EDGES), 3), int)
    next_actions[zones[0], :2], next_actions[zones[0], 2:] = (60, 10, 30), (25, 50, 25)
    passes = np.zeros((len(zone_centres()),) * 2, int)
    passes[zones[1], zones] = 30, 0, 10
    shots = by_zone(events)
    return ZoneCounts(
        shots, by_zone(events // 2), shots, frames, frames, CountTable.of(next_actions), CountTable.of(passes)
    )


class KnownModel:
    """Made-up tables, so that what every figure ought to say is known."""

    LEFT_CORNER, RIGHT_WING, RIM = 4 + 48j, 22 + 6j, 5 + 25j

    EVENTS = ((0, 0, 0), (5, 60, 25), (88, 0, 2), (0, 1, 0), (6, 50, 34), (0, 0, 0))  # rim, corner, wing

    def __init__(self, order=(0, 1, 2), events=EVENTS):
        """With `events` None, it is a bundle with no counts."""

        class Card:
            players = (
                PlayerRecord(0, "League average"),
                PlayerRecord(1, "Corner Man", position="G", games=9, shots=90, catches=200),
                PlayerRecord(2, "<b>Big</b> & Tall", position="C", games=9, shots=90, catches=200),
                PlayerRecord(3, "One Shot", position="G", games=1, shots=1, catches=2),
                PlayerRecord(4, "Corner Twin", position="G", games=9, shots=90, catches=200),
                PlayerRecord(5, "Never Seen", position="F"),
            )
            spots = (self.RIM, self.LEFT_CORNER, self.RIGHT_WING)
            zone_counts = events and known_counts(spots, np.array(events))

        self.card, self.order = Card, list(order)

    def factor_maps(self, name):
        spots = np.stack([hill(COURT, spot) for spot in (self.RIM, self.LEFT_CORNER, self.RIGHT_WING)])
        everywhere, seconds = None, HELD.axis(0)
        if name in ("shooting", "receiving"):
            first = np.array([[1, 0, 3, 0, 0.1, 1], [1, 2, 0, 9, 1.8, 1], [1, 1, 0, 0, 1.1, 1]])
        elif name == "passing":  # right wing to rim, rim to left corner, left corner to right wing
            first = np.roll(spots, 1, axis=0)
        elif name == "time":
            quick, slow, none = np.exp(-2 * seconds), 1 - np.exp(-seconds / 2), 0 * seconds
            first = np.array([[slow, none, quick], [quick, slow, none], [none, none, none]])
        else:
            first = np.stack([hill(AROUND, 6j, 2), hill(AROUND, 3, 2), 0 * hill(AROUND, 0)])
            everywhere = np.zeros(AROUND.shape)
        return FactorMaps(first[self.order], spots[self.order], everywhere)


@pytest.fixture
def known_model():
    """`known_model(order)` lists its three factors in that order."""
    return KnownModel


@pytest.fixture(scope="session")
def shipped_model():
    return load_model(ASSETS / "model")
