"""Text from users' files, made safe to show on a page, in a figure and in a terminal."""

import re

MAX_NAME_CHARACTERS, MAX_CODE_CHARACTERS, MAX_DESCRIPTION_CHARACTERS = 60, 8, 300
# Control characters, line breaks, overrides of the writing direction, and all else that XML cannot hold.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+")


def one_line(text: str, limit: int | None = None) -> str:
    """With a space for each run of unsafe characters, and cut to `limit` with an ellipsis."""
    text = _UNSAFE.sub(" ", text)
    return text if limit is None or len(text) <= limit else f"{text[: limit - 1]}…"
