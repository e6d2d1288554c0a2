"""Two teams on one court can be told apart."""

import math
from itertools import combinations

from qball.figures.tokens import kit, kits
from qball.league import TEAMS


def test_any_two_teams_wear_distinct_colours_whoever_has_the_ball():
    for first, second in combinations(TEAMS, 2):
        worn = kits(first, second)
        assert worn == kits(second, first)[::-1]
        assert math.dist(*(bytes.fromhex(each["colour"][1:]) for each in worn)) >= 100, worn


def test_teams_that_do_not_clash_keep_their_own_colours():
    ids = {team.abbreviation: team_id for team_id, team in TEAMS.items()}
    assert kits(ids["GSW"], ids["LAC"]) == [kit(ids["GSW"]), kit(ids["LAC"])]
