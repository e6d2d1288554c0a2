"""`make` refuses at once where the pinned libraries cannot be installed."""

import runpy
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.specifiers import SpecifierSet

CHECKOUT = Path(__file__).parents[1]


def problem(minor=12, system="Linux", build="linux-x86_64", release=("glibc", "2.36")):
    check = runpy.run_path(str(CHECKOUT / ".ci" / "check_platform.py"))["problem"]
    check.__globals__.update(
        sys=SimpleNamespace(version_info=(3, minor, 0)),
        sysconfig=SimpleNamespace(get_platform=lambda: build),
        platform=SimpleNamespace(
            python_version=lambda: f"3.{minor}.0",
            system=lambda: system,
            machine=lambda: build.rpartition("-")[2],
            libc_ver=lambda: release,
            mac_ver=lambda: release,
        ),
    )
    return check()


def test_it_takes_the_pythons_that_the_package_declares():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    for minor in range(8, 18):
        assert (problem(minor) is None) == (f"3.{minor}" in SpecifierSet(project["requires-python"]))


@pytest.mark.parametrize(
    ("system", "build", "release", "installs"),
    [
        ("Darwin", "macosx-arm64", ("14.0",), True),
        ("Darwin", "macosx-arm64", ("13.6.1",), False),
        ("Darwin", "macosx-x86_64", ("15.1",), False),
        ("Windows", "win-amd64", (), True),
        ("Windows", "win-arm64", (), False),
        ("Linux", "linux-aarch64", ("glibc", "2.28"), True),
        ("Linux", "linux-x86_64", ("glibc", "2.17"), False),
        ("Linux", "linux-x86_64", ("", ""), False),
    ],
)
def test_platforms(system, build, release, installs):
    assert (problem(12, system, build, release) is None) == installs
