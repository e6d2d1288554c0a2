"""Find a player by any part of his name."""

from qball.models.card import PlayerRecord
from qball.readers.league import fold


def search_players(players: list[PlayerRecord], text: str) -> list[PlayerRecord]:
    """Those whose names hold every word of `text`, whatever the accents, case and punctuation.

    A whole name comes first, then names whose words start that way, then whoever has the most data.
    """
    wanted = _words(text)
    ranked = []
    for player in players:
        words = _words(player.name)
        if wanted and player.player_id and all(part in "".join(words) for part in wanted):
            starts = sum(any(word.startswith(part) for word in words) for part in wanted)
            ranked.append(((words != wanted, -starts, -player.shots, player.name), player))
    return [player for _, player in sorted(ranked, key=lambda pair: pair[0])]


def _words(text: str) -> list[str]:
    folded = fold(text).replace("ı", "i").replace("-", " ")  # the dotless i is a letter, not an accent
    return "".join(letter for letter in folded if letter.isalnum() or letter.isspace()).split()
