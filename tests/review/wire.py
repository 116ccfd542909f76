"""Stand between a client and a sandbox, to watch requests or to do something at one."""

import httpx

from fhir_proposals.fhir.jsonio import loads
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.sandbox import Sandbox


def client_through(respond, token=None):
    transport = httpx.MockTransport(respond)
    return FhirClient(Sandbox.BASE_URL, token, transport=transport, sleep=lambda _: None)


def entries_of(request):
    """The entries of a transaction. Any other request has none."""
    if request.method != "POST" or not request.url.path.rstrip("/").endswith("/fhir"):
        return []
    bundle = loads(request.content)
    return bundle["entry"] if bundle["type"] == "transaction" else []


def is_commit(request):
    """Whether this is the clinical transaction, which alone carries an execution's Provenance."""
    return any(
        entry["request"]["url"] == "Provenance"
        and "entity" in entry["resource"]
        and "fullUrl" in entry
        for entry in entries_of(request)
    )


def is_write(request):
    if request.method == "POST" and request.url.path.rstrip("/").endswith("/fhir"):
        return any(entry["request"]["method"] != "GET" for entry in entries_of(request))
    return request.method != "GET" and not request.url.path.endswith("$validate")


class Tap:
    """Records each request. `at_commit` holds what to do in place of the next commits."""

    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.requests = []
        self.at_commit = []
        self.down = False

    def respond(self, request):
        self.requests.append(request)
        if self.down:
            raise httpx.ConnectError("The network is down.")
        if self.at_commit and is_commit(request):
            return self.at_commit.pop(0)(request) or self.sandbox.respond(request)
        return self.sandbox.respond(request)

    def lose_reply(self, request):
        self.sandbox.respond(request)
        raise httpx.ReadError("The connection was cut.")

    def lose_request(self, request):
        raise httpx.ReadError("The connection was cut.")

    def go_down_after(self, request):
        self.down = True
        self.lose_reply(request)

    def go_down_before(self, request):
        self.down = True
        self.lose_request(request)

    @property
    def commits(self):
        return [entries_of(request) for request in self.requests if is_commit(request)]
