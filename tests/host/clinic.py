"""The example chart in a sandbox on a port, with a token for each member of staff."""

from collections.abc import Callable

import httpx

from fhir_proposals import read_resource
from fhir_proposals.fhir.memory import MemoryStore
from fhir_proposals.review import Host, submit
from fhir_proposals.store import Identity, Sandbox
from fhir_proposals.store.client import FhirClient
from tests.conftest import ROOT

CLINIC_POLICY = ROOT / "examples/policies/clinic.yaml"
AGENT_SCOPES = ("system/*.rs", "system/Bundle.cu", "system/DocumentReference.cu", "system/Task.cu")
STAFF = {
    "doctor": Identity("Practitioner/dr-lindqvist"),
    "nurse": Identity("Practitioner/nurse-baptiste"),
    "pharmacist": Identity("Practitioner/pharmacist-rao"),
    "reader": Identity("Practitioner/pharmacist-rao", ("user/*.rs",)),
    "agent": Identity("Device/visit-agent", AGENT_SCOPES),
}


def example(name):
    return read_resource(ROOT / f"examples/proposals/{name}.json")


def is_commit(request):
    """Whether a request is the transaction that writes to the chart."""
    return b'"type":"transaction"' in request.content and b'"code":"execution"' in request.content


class Clinic:
    """A Store for `running`. `meddle` sees each request first, and may answer it."""

    url = ""

    def __init__(self):
        self.reset()

    def reset(self):
        self.tokens = dict(STAFF)
        self.sandbox = Sandbox(MemoryStore.from_folder(ROOT / "examples/chart"), tokens=self.tokens)
        self.client = self.sandbox.client("doctor")
        self.requests = []
        self.meddle: Callable[[httpx.Request], httpx.Response | None] = lambda request: None

    def respond(self, request):
        self.requests.append(request)
        return self.meddle(request) or self.sandbox.respond(request)

    def introspect_as(self, **said):
        """Have the authorization server say this of every token."""
        self.meddle = lambda request: (
            httpx.Response(200, json=said) if request.url.path.endswith("introspect") else None
        )

    def expire_at_the_commit(self, token, move_the_clock):
        earlier = self.meddle

        def meddle(request):
            if is_commit(request):
                self.tokens.pop(token, None)
                move_the_clock()
            return earlier(request)

        self.meddle = meddle

    def go_silent_after_the_commit(self):
        def meddle(request):
            if is_commit(request):
                self.sandbox.respond(request)
                self.meddle = lambda request: httpx.Response(504)
                return httpx.Response(504)
            return None

        self.meddle = meddle

    def host(self, policy=None, **options):
        return Host(FhirClient(self.url, retries=0), policy, sleep=lambda seconds: None, **options)

    def submit(self, proposal="dose-titration", policy=None, **options):
        proposal = example(proposal) if isinstance(proposal, str) else proposal
        return submit(Host(self.sandbox.client("agent"), policy), proposal, **options).task

    def edit(self, reference, **elements):
        self.client.update({**self.client.read(reference), **elements})

    def dose(self):
        order = self.client.read("MedicationRequest/lisinopril")
        return order["dosageInstruction"][0]["doseAndRate"][0]["doseQuantity"]["value"]

    def executions(self):
        return self.client.search("Provenance?_tag=execution")
