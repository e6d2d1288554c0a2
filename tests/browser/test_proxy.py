"""The app behind a real proxy: its visitors get all of it, but only the owner changes the library."""

import re

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser.driving import PUBLIC_NAME, drag, running_app, settled, unused_port
from tests.proxy import running_nginx

FORWARDING = "proxy_set_header Host $http_host; proxy_set_header X-Forwarded-For $remote_addr;"


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    """The app, and its public origin. Its owner also has a name in his own Streamlit settings."""
    home, port = tmp_path_factory.mktemp("proxied"), unused_port()
    (home / ".streamlit").mkdir()
    (home / ".streamlit" / "config.toml").write_text('[server]\nallowedHosts = ["older.test"]\n')
    public = f"http://{PUBLIC_NAME}:{port}"
    options = [f"--public-url={public}/{path}" for path in ("club/plain/", "kept")]
    with running_app(home / "library", *options, HOME=str(home)) as app:
        locations = {
            "/club/plain/": f"proxy_pass {app.url}/;",  # the Host becomes 127.0.0.1, and nothing is added
            "/kept": f"proxy_pass {app.url}; {FORWARDING}",
        }
        with running_nginx(home, port, locations):
            yield app, public


def offers_changes(page):
    expect(page.get_by_text("No games yet")).to_be_visible()
    return page.get_by_role("tab", name="Upload").is_visible()


def test_everything_works_under_a_sub_path_with_a_rewritten_host(page, proxied):
    base = f"{proxied[1]}/club/plain/"
    answers = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda _: answers.append(socket.url)))
    page.goto(f"{base}what-if")
    court = settled(page.get_by_test_id("court"))
    with page.expect_event("framenavigated"):
        drag(page, court.locator("[data-player]").last, 40, 30)
    settled(court)
    assert f"{base}court/live".replace("http", "ws") in answers

    page.get_by_role("link", name="Model").click()
    expect(page.locator(".js-plotly-plot").first).to_be_visible()
    page.get_by_role("link", name="Replay").click()
    expect(page.get_by_test_id("court")).to_have_attribute("data-playing", "true")
    page.get_by_role("link", name="Scout").click()
    page.get_by_role("radio", name="Game", exact=True).click()
    expect(page.get_by_role("article")).to_contain_text("cripted")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save as HTML").click()
    assert f'href="{base}?' in saved.value.path().read_text("utf-8")
    page.locator("article a[href^='./']").first.click()
    expect(page).to_have_url(re.compile(rf"^{base}\?"))
    expect(page.get_by_test_id("court")).to_be_visible()
    page.get_by_role("link", name="Games").click()
    expect(page).to_have_url(re.compile(f"^{base}games"))
    assert not offers_changes(page)


def test_a_proxy_may_keep_the_host_and_the_sub_path(page, proxied):
    page.goto(f"{proxied[1]}/kept?game=demo&period=1&clock=715")
    expect(page.get_by_test_id("court")).to_have_attribute("data-playing", "false")
    page.get_by_role("link", name="Games").click()
    assert not offers_changes(page)


def test_the_owner_keeps_localhost_and_his_rights(page, proxied):
    page.goto(f"{proxied[0].url.replace('127.0.0.1', 'localhost')}/games")
    assert offers_changes(page)


def test_a_name_in_streamlits_own_settings_is_served_and_an_unknown_one_is_told_what_to_do(proxied):
    app = proxied[0]
    for name in ("older.test", "unknown.test"):
        answer = httpx.get(app.url, headers={"host": name}, trust_env=False)
        assert ("--public-url" in answer.text) == (answer.status_code == 403) == (name == "unknown.test")
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"{app.url.replace('http', 'ws')}/_stcore/stream", origin="http://unknown.test", proxy=None)
    assert "Refused a page at 'http://unknown.test'" in app.log.read_text("utf-8")
