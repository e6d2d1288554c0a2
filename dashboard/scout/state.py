"""What Scout's address says."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from qball.analysis.find.filters import TEAM_WORDS
from qball.analysis.links import Param


@dataclass(frozen=True)
class ScoutState:
    """A link that names a game is to that game's report, whatever else it names."""

    team_id: Annotated[int | None, Param("team", TEAM_WORDS)] = None
    game_id: Annotated[str, Param("game")] = ""
    data: Literal["library", "model"] = "library"  # whose games a team is scouted from
    recent: Annotated[int, Meta(ge=0)] = 0  # only so many of its latest games; 0 for all
