"""Say at once if the versions in constraints.txt have no wheels for this Python. Old Pythons run it too."""

import platform
import sys
import sysconfig

OLDEST, NEWEST = (3, 11), (3, 14)  # as `requires-python` in pyproject.toml
OLDEST_MACOS, OLDEST_GLIBC = (14,), (2, 28)  # PyTorch's


def numbers(version):
    return tuple(int(part) for part in version.split(".") if part.isdigit())


def problem():
    """Why Q-Ball cannot be installed here, or None."""
    if not OLDEST <= sys.version_info[:2] <= NEWEST:
        return (
            f"Q-Ball needs Python 3.{OLDEST[1]} to 3.{NEWEST[1]}, and this is {platform.python_version()}. "
            f"Delete .venv if there is one, and name another: make run PYTHON=python3.{NEWEST[1]}"
        )
    system, build = platform.system(), sysconfig.get_platform()
    if system == "Darwin":
        supported = platform.machine() == "arm64" and numbers(platform.mac_ver()[0]) >= OLDEST_MACOS
        needs = "Apple silicon, a Python built for it, and macOS 14 or newer"
    elif system == "Windows":
        supported, needs = build == "win-amd64", "a 64-bit Python for Intel or AMD processors"
    else:
        library, version = platform.libc_ver()
        supported = build in ("linux-x86_64", "linux-aarch64") and library == "glibc"
        supported = supported and numbers(version) >= OLDEST_GLIBC
        needs = "Linux on x86-64 or ARM64, with glibc 2.28 or newer"
    return None if supported else f"Q-Ball cannot be installed here: the libraries that it uses need {needs}."


if __name__ == "__main__":
    sys.exit(problem())
