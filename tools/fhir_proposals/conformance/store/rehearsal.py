"""Take a proposal through its whole life on the server. No list of checks predicts that."""

from contextlib import suppress
from dataclasses import dataclass, field

from fhir_proposals.conformance.running import Failed, Skipped, require
from fhir_proposals.fhir.errors import Error, Refused
from fhir_proposals.fhir.jsonio import Resource, clone
from fhir_proposals.fhir.lookup import at
from fhir_proposals.fhir.references import name_in, reference_to, references_in
from fhir_proposals.fhir.ucum import UCUM
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.builder import Builder
from fhir_proposals.proposal.policy import parse_policy
from fhir_proposals.review import Host, Reviewer, approve, open_review, queue, submit
from fhir_proposals.store.errors import ServerError
from fhir_proposals.store.scratch import Scratch

_POLICY = "version: 1\nextends: starter\ndecisions-protected: true\ntiers: {high: {reviewers: 2}}\n"
_DOSE = ("dosageInstruction", 0, "doseAndRate", 0, "doseQuantity")


@dataclass
class Rehearsal:
    """A change of dose with a test order, which two synthetic reviewers approve."""

    guide: Guide
    audited: bool | None = None
    """Whether the server took the AuditEvents. None unless the proposal was applied."""
    leftovers: list[str] = field(default_factory=list)
    """A Store may rightly refuse to delete the records of a review, and what they refer to."""

    def lifecycle(self, checks: Scratch) -> None:
        """It is submitted, found in the queue, approved twice and applied as it was shown."""
        scratch = Scratch(checks.client, lags=checks.lags)
        try:
            with scratch:
                self._run(scratch)
        except Refused as error:
            raise Failed("A step of the review was refused.", str(error)) from None
        except ServerError:
            raise
        except Error as error:
            raise Failed("A step of the review could not be run.", str(error)) from None
        finally:
            self.leftovers = scratch.leftovers

    def audit_events(self, _: Scratch) -> None:
        """The server takes AuditEvents from a client."""
        if self.audited is None:
            raise Skipped("No proposal was applied.")
        require(self.audited, "It refuses AuditEvents, so their facts are kept on the Task.")

    def _run(self, scratch: Scratch) -> None:
        client = scratch.client
        patient, *reviewers = (
            scratch.create(scratch.mark({"resourceType": kind, "name": [{"text": "Synthetic"}]}))
            for kind in ("Patient", "Practitioner", "Practitioner")
        )
        order = scratch.create(scratch.mark(_order(patient.reference))).reference
        host = Host(client, parse_policy(_POLICY, "rehearsal"), self.guide, sleep=client.sleep)
        task = submit(host, self._proposal(scratch, client.read(order))).task
        try:
            scratch.catch_up()
            listed = [item.task for item in queue(host, patient=patient.reference)]
            require(listed == [task], "The queue does not list the proposal's Task.")
            for reviewer in reviewers:
                review = open_review(host, task)
                result = approve(host, review, Reviewer(reviewer.reference), view=review.view)
                scratch.adopt(filter(None, (result.decision, result.provenance)))
                scratch.adopt(write.reference for write in result.written)
        finally:
            _adopt_records(scratch, task)
        faults = " ".join(issue.message for issue in result.doubts)
        detail = "Two approvals did not apply the proposal as it was shown."
        require(result.applied and not faults, detail, f"{result.message} {faults}")
        require(at(client.read(order), *_DOSE, "value") == 20, detail)
        self.audited = not result.issues

    def _proposal(self, scratch: Scratch, order: Resource) -> Resource:
        builder = Builder(reason="A test of this server.", guide=self.guide)
        test = {"resourceType": "ServiceRequest", "status": "active", "intent": "order"}
        about = {"code": {"text": "A synthetic test"}, "subject": order["subject"]}
        raised = clone(order)
        at(raised, *_DOSE)["value"] = 20
        link = {"reference": builder.create(scratch.mark(test | about))}
        builder.update(order, {**raised, "supportingInformation": [link]})
        return builder.build()


def _order(patient: str) -> Resource:
    dose = {"value": 10, "unit": "mg", "system": UCUM, "code": "mg"}
    return {
        "resourceType": "MedicationRequest",
        "status": "active",
        "intent": "order",
        "medicationCodeableConcept": {"text": "A synthetic drug"},
        "subject": {"reference": patient},
        "dosageInstruction": [{"doseAndRate": [{"doseQuantity": dose}]}],
    }


def _adopt_records(scratch: Scratch, task: str) -> None:
    """Have the records of the review deleted too. A search may match loosely, so check each."""
    client = scratch.client
    with suppress(ServerError):
        proposal = client.relative(str(at(client.read(task), "focus", "reference"))) or ""
        scratch.adopt(filter(None, (proposal, task)))
        scratch.catch_up()
        for query in (f"Provenance?target={task}", f"AuditEvent?entity={proposal}"):
            scratch.adopt(
                reference_to(record)
                for record in client.search(query)
                if {task, proposal} & set(map(name_in, references_in(record)))
            )
