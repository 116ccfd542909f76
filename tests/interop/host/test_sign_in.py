"""SMART App Launch and introspection, against an authorization server that we did not write."""

import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote_plus

import httpx
import pytest
from joserfc import jwk

from fhir_proposals.host import SignIn, review_app
from fhir_proposals.host.authorization import AuthorizationServer
from fhir_proposals.store import Identity, running
from tests.host.browsing import visit
from tests.host.clinic import Clinic, is_commit
from tests.host.processes import in_a_thread, serving
from tests.interop.host.conftest import CLIENT_SECRET, TOKEN_LIFETIME

DOCTOR, SECRET = "Practitioner/dr-lindqvist", "s" * 32


class GuardedClinic(Clinic):
    """It takes the tokens that the authorization server vouches for, unless they are `barred`."""

    def __init__(self, issuer):
        super().__init__()
        self.issuer = httpx.Client(
            base_url=issuer, auth=("confidential", quote_plus(CLIENT_SECRET))
        )
        self.barred, self.used = set(), []

    def is_active(self, token):
        return self.issuer.post("/token/introspection", data={"token": token}).json()["active"]

    def respond(self, request):
        if request.url.path.endswith("/smart-configuration"):
            found = self.issuer.get("/.well-known/openid-configuration").json()
            return httpx.Response(200, json=found)
        token = request.headers["authorization"].removeprefix("Bearer ")
        self.meddle(request)
        if token in self.barred or not self.is_active(token):
            return httpx.Response(401)
        self.tokens[token] = Identity(DOCTOR)
        self.used.append(token)
        return self.sandbox.respond(request)


@pytest.fixture
def clinic(issuer):
    clinic = GuardedClinic(issuer)
    with clinic.issuer, running(clinic) as clinic.url:
        yield clinic


@pytest.fixture
def pages(clinic):
    """The URL of a host in this process."""
    with in_a_thread(
        lambda url: review_app(clinic.host(), sign_in=SignIn("public", url, SECRET))
    ) as url:
        yield url


@pytest.fixture
def browser():
    with httpx.Client(follow_redirects=True, timeout=60) as client:
        yield client


def launch(browser, url, account=DOCTOR):
    browser.base_url = httpx.URL(url).copy_with(raw_path=b"/")
    return visit(browser, url).send("login", account=account)


def review_of(clinic, browser):
    return visit(browser, clinic.submit().replace("Task/", "/reviews/"))


def test_a_standalone_launch_leads_back_to_the_review(clinic, pages, browser):
    path = clinic.submit().replace("Task/", "/reviews/")
    (link,) = (each for each in visit(browser, pages + path).links if "/launch" in each)
    asked = httpx.URL(browser.get(pages + link, follow_redirects=False).headers["location"]).params
    assert (asked["aud"], asked["code_challenge_method"]) == (clinic.url, "S256")
    review = launch(browser, pages + link)
    assert "Dr Elin Lindqvist Sign out" in review.text
    assert "4 changes saved" in review.send("approve", confirmed="0").text
    assert clinic.used[0] not in review.response.text + str(browser.cookies)


def test_an_ehr_launch_opens_its_patient_and_only_for_this_store(clinic, pages, browser):
    clinic.client.update({"resourceType": "Patient", "id": "other", "name": [{"text": "Other"}]})
    refused = browser.get(f"{pages}/launch?iss=https://other.example/fhir&launch=1")
    assert (refused.status_code, refused.history) == (400, [])
    inbox = launch(browser, f"{pages}/launch?iss={clinic.url}/&launch=other")
    assert "0 reviews waiting for Other" in inbox.text
    assert "not the patient whose chart you opened" in review_of(clinic, browser).text


def test_a_sign_in_that_is_declined_or_not_a_person_s_says_so(pages, browser):
    assert "access_denied" in launch(browser, f"{pages}/launch", "").text
    assert "Only a person" in launch(browser, f"{pages}/launch", "Device/visit-agent").text
    assert browser.post("/sign-in", data={"token": "any"}).status_code == 404


def test_a_code_works_only_once_and_only_in_the_browser_that_asked(pages, browser):
    callback = launch(browser, f"{pages}/launch").response.history[-1].url
    assert callback.path == "/callback"
    for client in (browser, httpx):
        assert "not started in this browser" in client.get(callback).text


def test_an_identity_that_the_issuer_did_not_sign_is_refused(pages, browser, monkeypatch):
    fetch = AuthorizationServer.fetch

    def with_other_keys(server, url):
        found = fetch(server, url)
        for key in found.get("keys", ()):
            key["n"] = jwk.RSAKey.generate_key(2048).as_dict()["n"]
        return found

    monkeypatch.setattr(AuthorizationServer, "fetch", with_other_keys)
    assert "who you are is not valid" in launch(browser, f"{pages}/launch").text


def test_tabs_share_one_renewal_of_a_spent_token(clinic, pages, browser, monkeypatch):
    launch(browser, f"{pages}/launch")
    clock, old = time.time, dict(browser.cookies)
    monkeypatch.setattr(time, "time", lambda: clock() + TOKEN_LIFETIME)
    with ThreadPoolExecutor(3) as pool:
        tabs = list(pool.map(lambda _: httpx.get(pages, cookies=old, timeout=60), range(3)))
    assert [tab.status_code for tab in tabs] == [200] * 3
    assert len(set(clinic.used)) == 2


def test_a_token_that_is_refused_at_the_commit_is_renewed(clinic, pages, browser):
    launch(browser, f"{pages}/launch")
    review = review_of(clinic, browser)
    clinic.meddle = lambda request: is_commit(request) and clinic.barred.add(clinic.used[0])
    assert "4 changes saved" in review.send("approve", confirmed="0").text
    assert (len(set(clinic.used)), len(clinic.executions())) == (2, 1)


def test_signing_out_makes_a_copy_of_the_cookie_useless(clinic, pages, browser):
    inbox = launch(browser, f"{pages}/launch")
    copied = dict(browser.cookies)
    assert "Sign out" not in inbox.send("sign-out").text
    assert httpx.get(pages, cookies=copied, timeout=60).status_code == 401


def test_a_session_outlives_its_process_and_its_token_calls_the_operations(
    clinic, browser, tmp_path
):
    options = ("--server", clinic.url, "--client-id", "confidential")
    secrets = {"FHIR_SESSION_SECRET": SECRET, "FHIR_CLIENT_SECRET": CLIENT_SECRET}
    with (tmp_path / "log").open("w") as log:
        with serving("host", *options, log=log, **secrets) as first:
            launch(browser, f"{first.pages}/launch")
            review = review_of(clinic, browser)
        with serving("host", *options, port=httpx.URL(first.base).port, log=log, **secrets):
            assert "4 changes saved" in review.send("approve", confirmed="0").text
            plan = f"{first.base}/{review.response.url.path.replace('/reviews', 'Task')}/$plan"
            statuses = [
                httpx.get(
                    plan, headers={"Authorization": f"Bearer {token}"}, timeout=60
                ).status_code
                for token in (clinic.used[0], "unknown")
            ]
    assert statuses == [200, 401]
    assert clinic.used[0] not in (tmp_path / "log").read_text()
