"""Who may change the library."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest
from typer.testing import CliRunner

from dashboard import access, shell
from qball.cli import cli
from qball.errors import InputError, LibraryError
from qball.paths import APP_ROOT

OWNER = {"host": "localhost:8501", "origin": "http://localhost:8501"}
STRANGERS = [
    ("192.0.2.7", OWNER),
    (None, OWNER),
    ("127.0.0.1", {"host": "localhost:8501"}),
    ("127.0.0.1", OWNER | {"host": "film.test"}),
    *(
        ("127.0.0.1", OWNER | {"origin": origin})
        for origin in ("https://film.test", "http://localhost.film.test", "null", "http://[")
    ),
    *(
        ("127.0.0.1", OWNER | {name: "127.0.0.1"})
        for name in ("Forwarded", "X-Forwarded-For", "x-forwarded-proto", "X-Real-IP", "Via")
    ),
]


@pytest.mark.parametrize("peer", ["127.0.0.1", "::1", "::ffff:127.0.0.1"])
@pytest.mark.parametrize("host", ["localhost", "127.0.0.1:8501", "[::1]:8501"])
def test_the_owner_may_unless_it_is_read_only(peer, host, monkeypatch):
    headers = {"host": host, "origin": f"http://{host}"}
    assert access.may_change(peer, headers)
    monkeypatch.setenv(access.READ_ONLY, "1")
    monkeypatch.setenv(access.ALLOW_CHANGES, "1")
    assert not access.may_change(peer, headers)


@pytest.mark.parametrize(("peer", "headers"), STRANGERS)
def test_nobody_else_may_unless_changes_are_allowed(peer, headers, monkeypatch):
    assert not access.may_change(peer, headers)
    monkeypatch.setenv(access.ALLOW_CHANGES, "1")
    assert access.may_change(peer, headers)


@given(st.dictionaries(st.sampled_from(["host", "origin", "x-forwarded-for"]), st.text()))
def test_no_header_gives_rights_to_another_computer(headers):
    assert not access.may_change("192.0.2.7", OWNER | headers)


def test_a_viewer_whose_connection_is_gone_is_not_taken_for_the_owner(monkeypatch):
    monkeypatch.setattr(access, "serving", True)
    with pytest.raises(LibraryError, match="--allow-changes"):
        shell.require_change_rights()


def test_a_read_only_app_says_so(monkeypatch):
    monkeypatch.setenv(access.READ_ONLY, "1")
    page = AppTest.from_file(str(APP_ROOT / "dashboard" / "games" / "page.py"), default_timeout=60).run()
    assert "--read-only" in page.caption[0].value.replace("\\", "")
    assert not page.button


@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("replay", {"panel": "Find", "player": "1"}),
        ("replay", {"panel": "Saved"}),
        ("replay", {"panel": "Find", "rating": "total", "rated": "1"}),
        ("replay", {"game": "0021500177"}),
        ("rankings", {"data": "My library"}),
        ("rankings", {"minimum": "99999"}),
        ("scout", {"game": "0021500177"}),
    ],
)
def test_only_a_viewer_who_can_add_things_is_told_to(path, query, monkeypatch):
    def is_told(may_change):
        monkeypatch.setattr(shell, "can_change_library", lambda: may_change)
        page = AppTest.from_file(str(APP_ROOT / "dashboard" / "main.py"), default_timeout=120).run()
        page.switch_page(f"{path}/page.py").query_params.update(query)
        assert not page.run().exception
        said = [each.value for each in (*page.caption, *page.info, *page.warning, *page.error)]
        said += [button.label for button in page.button]
        return any(re.search(r"(?i)\badd\b|adds more|\bget (more )?games", line) for line in said)

    assert (is_told(True), is_told(False)) == (True, False)


def test_options_that_contradict_each_other_are_refused():
    result = CliRunner().invoke(cli, ["app", "--read-only", "--allow-changes"])
    assert (result.exit_code, "cannot go with" in result.output) == (2, True)


@pytest.mark.parametrize("url", ["film.test", "ftp://film.test", "http://[", "https://film.test/court"])
def test_an_unusable_public_url_is_refused(url, monkeypatch):
    monkeypatch.setenv(access.PUBLIC_URL, url)
    with pytest.raises(InputError, match=r"looks like https://|under another path"):
        access.public_urls()


def test_a_public_url_is_read_as_a_browser_would_write_it(monkeypatch):
    monkeypatch.setenv(access.PUBLIC_URL, "HTTPS://Film.test:443/Club/ http://film.test:8080")
    assert [url.geturl() for url in access.public_urls()] == [
        "https://film.test/Club",
        "http://film.test:8080",
    ]


def test_saved_work_refuses_a_viewer_without_the_right(monkeypatch):
    shell.saved_work().add("Film", [])
    monkeypatch.setattr(shell, "can_change_library", lambda: False)
    (playlist,) = shell.saved_work().playlists()
    with pytest.raises(LibraryError, match="can change the library"):
        shell.saved_work().delete_playlist(playlist.playlist_id)
    assert shell.saved_work().playlists() == [playlist]
