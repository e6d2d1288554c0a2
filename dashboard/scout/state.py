"""What Scout's address says."""

from dataclasses import dataclass
from typing import Annotated, Literal

from qball.analysis.links import Param


@dataclass(frozen=True)
class ScoutState:
    """A link that names a game is to that game's report, whatever else it names."""

    team: str = ""  # its abbreviation
    game_id: Annotated[str, Param("game")] = ""
    data: Literal["library", "model"] = "library"  # whose games a team is scouted from
