"""The button that downloads a playlist as a video."""

from dashboard.components.mounting import GEOMETRY, mount
from qball.analysis.wording import file_stem
from qball.library.saved import Playlist


def playlist_video(playlist: Playlist) -> None:
    data = {"geometry": GEOMETRY, "id": playlist.playlist_id, "stem": file_stem(playlist.name, "playlist")}
    mount("video/playlist", "playlist_video", data)
