"""Set up the chart, the reviewer and the agent for `fhir-proposals mcp`."""

from copy import copy

from fhir_proposals.agent import stand_ins
from fhir_proposals.agent.desk import Desk
from fhir_proposals.agent.tools import Mode
from fhir_proposals.fhir.memory import MemoryStore
from fhir_proposals.guide import home
from fhir_proposals.review import Host, Reviewer
from fhir_proposals.review.decision.authority import identified
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.sandbox import Sandbox


def example_chart() -> FhirClient:
    """A sandbox in this process that holds the guide's synthetic chart."""
    return Sandbox(MemoryStore.from_folder(home.root() / "examples/chart")).client()


def open_desk(
    host: Host,
    mode: Mode = "gated",
    *,
    reviewer: str | None = None,
    qualifications: tuple[str, ...] = (),
    author: str | None = None,
) -> Desk:
    """Say who reviews and who proposes, for `make_server`. A bad reference is refused at once."""
    person = identified(host, Reviewer(reviewer or stand_ins.REVIEWER, qualifications))
    if mode == "gated":
        # The protocol's clients may delete a patient, which an envelope's reference would prevent.
        host = copy(host)
        host.link_envelopes = False
    return Desk(host, mode, person, host.named(author or stand_ins.AUTHOR, "an agent", ("Device",)))
