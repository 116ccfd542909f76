"""A clinic to try the host on: the synthetic chart, its staff, and proposals that are waiting."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from fhir_proposals.fhir.documents import read_resource
from fhir_proposals.fhir.memory import MemoryStore
from fhir_proposals.guide import home
from fhir_proposals.proposal.policy import open_policy
from fhir_proposals.review import Blocked, Host, submit
from fhir_proposals.store.sandbox import Identity, Sandbox, running

POLICY = home.root() / "examples/policies/clinic.yaml"
STAND_INS = {
    "Dr Elin Lindqvist, physician": "doctor",
    "Marc Baptiste, nurse": "nurse",
    "Anika Rao, pharmacist": "pharmacist",
}
TOKENS = {
    "doctor": Identity("Practitioner/dr-lindqvist"),
    "nurse": Identity("Practitioner/nurse-baptiste"),
    "pharmacist": Identity("Practitioner/pharmacist-rao"),
    "agent": Identity(
        "Device/visit-agent",
        ("system/*.rs", "system/Bundle.cu", "system/DocumentReference.cu", "system/Task.cu"),
    ),
}

_WAITING = (
    ("dose-titration", "Practitioner/dr-lindqvist", 0.25),
    ("statin-increase", "Practitioner/dr-lindqvist", 0.7),
    ("disenrolment", "Practitioner/nurse-baptiste", 0.99),
    ("copilot-edit", None, 0.99),
    ("follow-up", "Practitioner/nurse-baptiste", 0.7),
)
"""Each proposal, its owner, and how much of the time that policy allows it has left."""


@contextmanager
def example_store() -> Iterator[str]:
    """Run the sandbox on a free port of this machine, and give its base URL."""
    chart = MemoryStore.from_folder(home.root() / "examples/chart")
    with running(Sandbox(chart, tokens=TOKENS)) as url:
        yield url


def fill_queue(host: Host) -> None:
    """Submit those of the example proposals that the host's policy allows, as their agent."""
    agent = host.under(host.client.under("agent"))
    for name, owner, left in _WAITING:
        proposal = read_resource(home.root() / f"examples/proposals/{name}.json")
        expires = host.clock() + left * open_policy(host.policy).expiry
        with suppress(Blocked):
            submit(agent, proposal, owner=owner, expires=expires)
