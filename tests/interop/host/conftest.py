"""Chromium, and oidc-provider as the Store's authorization server."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.interop.harness import installed, process

CLIENT_SECRET = "the host's secret+/="
APP = {
    "application_type": "native",  # Its redirect URI may then be on any port of loopback.
    "grant_types": ["authorization_code", "refresh_token"],
    "redirect_uris": ["http://127.0.0.1/callback"],
}
CLIENTS = [
    {**APP, "client_id": "public", "token_endpoint_auth_method": "none"},
    {**APP, "client_id": "confidential", "client_secret": CLIENT_SECRET},
]
TOKEN_LIFETIME = 300

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def issuer():
    with process.running(installed.node("authorization-server.js")) as lines:
        yield lines.ask(clients=CLIENTS, scopes=["user/*.cruds"], lifetime=TOKEN_LIFETIME)["issuer"]


@pytest.fixture(scope="package")
def chromium():
    path = shutil.which("chromium")
    assert path, "Install Debian's chromium."
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path) as browser,
    ):
        yield browser


@pytest.fixture
def page(chromium):
    """A page that fails its test by a script error, or by anything that its policy forbids."""
    faults = []

    def logged(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    with chromium.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.on("console", logged)
        context.on("weberror", lambda error: faults.append(error.error.message))
        yield context.new_page()
    assert faults == []
