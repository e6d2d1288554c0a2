"""The numbers for a scene, or for a list of them."""

from pathlib import Path
from typing import Any

from qball.errors import InputError
from qball.scene import MAX_FILE_BYTES, Scene, Scenes, decode_scenes, to_scenes


def score(scene: Any, *, motion: bool = True, model: str | Path | None = None) -> Any:
    """Each option's probability and worth. `scene` is a scene, a list of them, or the path of a scene file.

    The answer has the same form: a dict, or a list of dicts.
    """
    given = read_scenes(scene)

    from qball.models.bundle import load_model

    scenes = given if isinstance(given, list) else [given]
    scores = load_model(model).score(Scenes.of(scenes), motion)
    answers = [scores.answer(row, each.handler) for row, each in enumerate(scenes)]
    return answers if isinstance(given, list) else answers[0]


def read_scenes(scene: Any) -> Scene | list[Scene]:
    if not isinstance(scene, str | Path):
        return to_scenes(scene)
    try:
        with Path(scene).expanduser().open("rb") as file:
            return decode_scenes(file.read(MAX_FILE_BYTES + 1), str(scene))
    except OSError as error:
        raise InputError(f"{scene} cannot be read: {error.strerror}.") from None
