"""Two builds of the site, and the browsers that open them.

`published` has Pyodide and is on a static server, under a sub-path. `preview` is what
`build --serve` gives with only Python, and its folder is also opened from disk.
"""

import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest
from playwright.sync_api import expect, sync_playwright

from fhir_proposals.publish.build import build
from tests.conftest import ROOT
from tests.publish.serving import serving
from tests.publish.sources import copy_source

SUB_PATH = "some/where"

expect.set_options(timeout=20_000)


class StaticHost(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path.partition("?")[0].rpartition("/")[2] in self.server.missing:
            self.send_error(404)
        else:
            super().do_GET()

    def log_message(self, *arguments):
        pass


@contextmanager
def static_server(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(StaticHost, directory=folder)) as server:
        server.missing, server.address = set(), f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="package")
def folder(tmp_path_factory, node_modules):
    folder = tmp_path_factory.mktemp("site")
    pyodide = node_modules / "pyodide"
    build(folder / SUB_PATH, source=ROOT, pyodide=pyodide, markdown=folder / "markdown")
    return folder


@pytest.fixture(scope="package")
def host(folder):
    with static_server(folder) as server:
        yield server


@pytest.fixture(scope="package")
def published(host):
    return f"{host.address}{SUB_PATH}/"


@pytest.fixture(scope="package")
def checkout(tmp_path_factory):
    return copy_source(tmp_path_factory.mktemp("a checkout"))


@pytest.fixture(scope="package")
def preview(checkout):
    with serving(checkout) as until:
        yield until(r"Serving (\S+)")[1]


@pytest.fixture(scope="package")
def disk(checkout, preview):
    return (checkout / "output").as_uri() + "/"


@pytest.fixture
def address(request):
    """Of the site that a test is parametrised with."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="package")
def launch():
    """Start a browser by its name, once."""
    browsers = {}

    def launched(name):
        if name not in browsers:
            path = shutil.which(name)
            assert path, f"Install Debian's {name}."
            # Under this channel Playwright drives a stock Firefox, over WebDriver BiDi.
            # It can miss the end of a step back to a cached page, and has that off in Chromium too.
            uncached = {"browser.sessionhistory.max_total_viewers": 0}
            firefox = partial(
                playwright.firefox.launch, channel="moz-firefox", firefox_user_prefs=uncached
            )
            start = playwright.chromium.launch if name == "chromium" else firefox
            browsers[name] = start(executable_path=path)
        return browsers[name]

    with sync_playwright() as playwright:
        yield launched
        for browser in browsers.values():
            browser.close()


@pytest.fixture(params=["chromium", "firefox-esr"])
def browser(request, launch):
    return launch(request.param)


class Seen(NamedTuple):
    requests: list
    faults: list


@pytest.fixture
def seen():
    return Seen([], [])


@pytest.fixture
def page(browser, address, seen):
    """A page that fails its test by a script error, a missing file, or a request that leaves."""

    def replied(reply):
        if reply.status >= 400 and not reply.url.endswith("/favicon.ico"):
            seen.faults.append(reply.url)

    def logged(message):
        # The browser says that a plan's frame runs no script whenever a test looks into one.
        if message.type == "error" and "Blocked script execution" not in message.text:
            seen.faults.append(message.text)

    window = {"width": 1280, "height": 800}
    with browser.new_context(base_url=address, viewport=window, reduced_motion="reduce") as context:
        context.on("request", lambda request: seen.requests.append(request))
        context.on("response", replied)
        context.on("console", logged)
        context.on("weberror", lambda error: seen.faults.append(error.error.message))
        yield context.new_page()
    assert seen.faults == []
    ours = (address, "data:", "about:")
    assert [
        r.url for r in seen.requests if not r.url.startswith(ours) and "favicon" not in r.url
    ] == []


@pytest.fixture(scope="session")
def axe(node_modules):
    script = (node_modules / "axe-core/axe.min.js").read_text(encoding="utf-8")

    def serious_violations(page, **options):
        page.evaluate(script)
        options |= {"resultTypes": ["violations"], "iframes": False, "preload": False}
        violations = page.evaluate("async o => (await axe.run(o)).violations", options)
        return [
            (violation["id"], node["html"][:200], node["failureSummary"])
            for violation in violations
            for node in violation["nodes"][:2]
            if violation["impact"] in ("serious", "critical")
        ]

    return serious_violations
