"""Download a video as a person would, and decode it. Shared by the tests, the pictures and the benchmark."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from playwright.sync_api import Locator, Page, expect


def open_dialog(page: Page, *choices: str, button: str = "Download video") -> Locator:
    page.get_by_role("button", name=button).click()
    dialog = page.get_by_role("dialog", name="Download video")
    for choice in choices:
        dialog.get_by_role("button", name=choice).click()
    expect(dialog.get_by_role("status")).to_contain_text("at most")
    return dialog


def save_video(dialog: Locator, folder: Path) -> Path:
    with dialog.page.expect_download() as download:
        dialog.get_by_role("button", name="Download").click()
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def frames_of(path: Path) -> Iterator[np.ndarray]:
    """Each as (height, width, 3) RGB."""
    with av.open(path) as file:
        for frame in file.decode(video=0):
            yield frame.to_ndarray(format="rgb24")
