"""Q-Ball: what a ball handler is likely to do, and what each choice is worth.

Each function below is imported when it is first used, so `import qball` costs nothing.
"""

from importlib import import_module
from typing import Any

_MODULES = {
    "import_games": "games",
    "fetch": "games",
    "export": "exports",
    "train": "modelling",
    "evaluate": "modelling",
    "score": "scoring",
    "explain": "scoring",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'qball' has no attribute {name!r}")
    return getattr(import_module(f"qball.api.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULES})
