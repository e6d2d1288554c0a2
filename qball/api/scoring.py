"""The numbers for a scene, or for a list of them."""

from pathlib import Path
from typing import Any, overload

from qball.analysis.options import MEASURES, Measure, column_of
from qball.errors import InputError
from qball.library.files import user_path
from qball.scene import MAX_FILE_BYTES, Scene, Scenes, decode_scenes, to_scenes

Answer = dict[str, Any]


@overload
def score(
    scene: Scene | dict[str, Any], *, motion: bool = True, model: str | Path | None = None
) -> Answer: ...
@overload
def score(scene: list[Any], *, motion: bool = True, model: str | Path | None = None) -> list[Answer]: ...
@overload
def score(scene: str | Path, *, motion: bool = True, model: str | Path | None = None) -> Any: ...
def score(scene: Any, *, motion: bool = True, model: str | Path | None = None) -> Any:
    """Each option's probability and worth. `scene` is a scene, a list of them, or the path of a scene file.

    The answer has the same form: a dict, or a list of dicts.
    """
    given = read_scenes(scene)

    from qball.models.bundle import load_model

    scenes = given if isinstance(given, list) else [given]
    batch = Scenes.of(scenes)
    answers = load_model(model).score(batch, motion).answers(batch.handler)
    return answers if isinstance(given, list) else answers[0]


def explain(
    scene: Scene | dict[str, Any] | list[Any] | str | Path,
    option: str,
    *,
    versus: str | None = None,
    measure: Measure = "expected_points",
    model: str | Path | None = None,
) -> Any:
    """What `score` gives, with an `explanation` of `option`: SHAP parts that add up from `base` to `value`.

    With `versus`, the value explained is how much more `option` is worth than that one.
    """
    if measure not in MEASURES:
        raise InputError(f"The measure is {' or '.join(MEASURES)}, not {measure!r}.")
    given = read_scenes(scene)
    scenes = given if isinstance(given, list) else [given]
    for each in scenes:
        for name in (option, versus or option):
            column_of(name, each.handler)

    from qball.analysis.explanations import explain_scene
    from qball.models.bundle import load_model

    answers = score(scenes, model=model)
    for each, answer in zip(scenes, answers, strict=True):
        answer["explanation"] = explain_scene(load_model(model), each).of(option, measure, versus).answer()
    return answers if isinstance(given, list) else answers[0]


def read_scenes(scene: Any) -> Scene | list[Scene]:
    if not isinstance(scene, str | Path):
        return to_scenes(scene)
    return decode_scenes(read_file(scene, MAX_FILE_BYTES), str(scene))


def read_file(path: str | Path, max_bytes: int) -> bytes:
    """No more of it than shows that it is over `max_bytes`."""
    try:
        with user_path(path).open("rb") as file:
            return file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
