"""Find a player by any part of his name, by a former name or nickname, or by a misspelling."""

import csv
from difflib import SequenceMatcher
from functools import cache

from qball.league import fold
from qball.models.card import PlayerRecord
from qball.paths import ASSETS

_NEAR_MISS = 0.8  # difflib's ratio: one wrong letter in five
_SHORTEST_NEAR_MISS = 5  # letters; one wrong letter in a shorter word makes another name


def search_players(players: list[PlayerRecord], text: str) -> list[PlayerRecord]:
    """Those with a name that holds every word of `text`, whatever the accents, case and punctuation.

    A whole name comes first, then names whose words start that way, then whoever has the most data.
    """
    wanted, ranked = _words(text), []
    for player in players:
        matches = [
            (words != wanted, -sum(any(word.startswith(part) for word in words) for part in wanted))
            for words in _names(player)
            if wanted and _holds(words, wanted)
        ]
        if matches:
            ranked.append(((*min(matches), -player.shots, player.name), player))
    return [player for _, player in sorted(ranked, key=lambda pair: pair[0])]


def near_misses(players: list[PlayerRecord], text: str) -> list[PlayerRecord]:
    """Those with a name that `text` could be a misspelling of, nearest first."""
    wanted, ranked = _words(text), []
    for player in players if wanted else []:
        likeness = max(
            (min(_likeness(part, words) for part in wanted) for words in _names(player)), default=0
        )
        if likeness >= _NEAR_MISS:
            ranked.append(((-likeness, -player.shots, player.name), player))
    return [player for _, player in sorted(ranked, key=lambda pair: pair[0])]


def by_other_name(player: PlayerRecord, text: str) -> bool:
    """Whether `text`, which found him, is no part of the name that he is listed under."""
    return not _holds(_words(player.name), _words(text))


@cache
def _other_names() -> dict[int, list[str]]:
    """By player id, every name of those who have gone by more than one."""
    with (ASSETS / "other_names.csv").open(encoding="utf-8", newline="") as file:
        return {int(row["player_id"]): row["names"].split(";") for row in csv.DictReader(file)}


def _names(player: PlayerRecord) -> list[list[str]]:
    """The words of each of his names. The league-average player has none."""
    names = [player.name, *_other_names().get(player.player_id, [])] if player.player_id else []
    return [_words(name) for name in names]


def _holds(words: list[str], wanted: list[str]) -> bool:
    return all(part in "".join(words) for part in wanted)


def _likeness(part: str, words: list[str]) -> float:
    """0 to 1, for the word of a name that is most like `part`."""
    if any(word.startswith(part) for word in words):
        return 1.0
    if len(part) < _SHORTEST_NEAR_MISS:
        return 0.0
    return max((SequenceMatcher(None, part, word).ratio() for word in words), default=0.0)


def _words(text: str) -> list[str]:
    folded = fold(text).replace("ı", "i").replace("-", " ")  # the dotless i is a letter, not an accent
    return "".join(letter for letter in folded if letter.isalnum() or letter.isspace()).split()
