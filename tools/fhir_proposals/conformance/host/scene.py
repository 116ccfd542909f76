"""What one check works with: a chart, some people, the host, and the Store's own account."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import uuid4

import httpx

from fhir_proposals.conformance.host import records
from fhir_proposals.conformance.host.calls import Call, Parts, parameters
from fhir_proposals.conformance.host.chart import SYNTHETIC, SyntheticChart
from fhir_proposals.conformance.host.store import (
    Effect,
    Exchange,
    Interference,
    OtherOrigin,
    WatchedStore,
)
from fhir_proposals.conformance.running import require
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import extension_values
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.proposal.digest import digest
from fhir_proposals.store.sandbox import Identity

AUTHOR_SCOPES = ("system/*.rs", "system/Bundle.cu", "system/DocumentReference.cu", "system/Task.cu")
REVIEW_SCOPES = (
    "user/*.rs",
    "user/Task.u",
    "user/Provenance.c",
    "user/AuditEvent.c",
    "user/Basic.cud",
)
"""What the guide gives a reviewer and its probes, less the right to change the chart."""
REASON = "Blood pressure is still above its target."


@dataclass
class HostUnderTest:
    """One host on one Store, and every call that has been made of it."""

    http: httpx.Client
    store: WatchedStore
    store_url: str
    elsewhere: OtherOrigin
    chart_url: str = ""
    """With Separate records: the chart server."""
    levels: frozenset[str] = frozenset()
    calls: list[Call] = field(default_factory=list)
    excused: set[str] = field(default_factory=set)
    """The tokens of calls during which the Store broke its own promises."""


class Scene:
    """A patient of its own, an agent that proposes, and two reviewers."""

    def __init__(self, session: HostUnderTest) -> None:
        self.session = session
        self.store = session.store
        self.guide = session.store.guide
        self.chart = SyntheticChart(session.store)
        self.agent = Identity(self.chart.add({"resourceType": "Device"}), AUTHOR_SCOPES)
        self.reviewer, self.colleague = self.person(), self.person()
        self.interference = Interference()
        self._calls: list[Call] = []

    def another(self) -> "Scene":
        """A fresh scene, for the next case of a check."""
        return Scene(self.session)

    def person(self, **elements: Any) -> Identity:
        """A practitioner who may do anything."""
        record = {"resourceType": "Practitioner", "name": [{"family": "Synthetic"}], **elements}
        return Identity(self.chart.add(record))

    def role_of(self, person: Identity, **elements: Any) -> Identity:
        """The same person, signed in as a PractitionerRole."""
        role = {"resourceType": "PractitionerRole", "active": True, **elements}
        return Identity(self.chart.add({**role, "practitioner": {"reference": person.reference}}))

    def reviewer_with(self, *scopes: str) -> Identity:
        """The reviewer, with only these scopes."""
        return replace(self.reviewer, scopes=scopes)

    # What another vendor's software would write.

    def proposal(self, *entries: Resource, **extensions: str) -> Resource:
        """A valid proposal, by default of a new dose. `replaces=` sets proposal-replaces."""
        said = {
            "summary": "Changes for a synthetic patient.",
            "reason": REASON,
            "evidence": self.chart.evidence,
            "author": self.agent.reference,
            **extensions,
        }
        written = [
            {
                "url": self.guide.url(f"proposal-{name}"),
                "valueString" if name in ("summary", "reason") else "valueUri": value,
            }
            for name, value in said.items()
        ]
        return {
            "resourceType": "Bundle",
            "meta": {"extension": written, "security": [SYNTHETIC]},
            "identifier": {
                "system": self.guide.identifier_system("proposal"),
                "value": str(uuid4()),
            },
            "type": "transaction",
            "entry": list(entries or [self.chart.raise_dose()]),
        }

    def bare_task(self, proposal: Resource, focus: str = "", **elements: Any) -> str:
        """Store a proposal, unless `focus` has it, and the least Task that the guide allows."""
        meta = proposal["meta"]
        task = {
            "resourceType": "Task",
            "status": "requested",
            "intent": "proposal",
            "code": {"coding": [records.FULFILL]},
            "description": extension_values(meta, self.guide.url("proposal-summary"))[0],
            "focus": {"reference": focus or self.chart.add(proposal)},
            "for": self.chart.subject,
            "reasonCode": {"text": extension_values(meta, self.guide.url("proposal-reason"))[0]},
            "restriction": {"period": {"end": records.instant(days=1)}},
        }
        return self.chart.add({**task, **elements})

    def add_input(self, task: str, code: str, **value: Any) -> None:
        """Add an input, such as a demand, to a Task."""
        added = records.task_input(self.guide, code, **value)
        self.chart.edit(task, lambda record: record.setdefault("input", []).append(added))

    def demand_high_risk(self, task: str) -> None:
        """Take away the exceptions that the host's policy might make for entries of low risk."""
        high = self.guide.coding("risk-tier", "high")
        self.add_input(task, "required-risk-tier", valueCoding=high)

    def list_search(self, task: str, search: str, *found: str) -> None:
        """Add a search to a Task's grounds, with the first version of each record found."""
        versions = (("version", "valueString", f"{each}/_history/1") for each in found)
        url = self.guide.url("grounds")
        listed = records.complex_extension(url, ("search", "valueString", search), *versions)
        self.chart.edit(task, lambda record: record.setdefault("extension", []).append(listed))

    def move(self, task: str, state: str, **elements: Any) -> None:
        """Put a Task in a state."""
        changed = records.state_elements(self.guide, state) | elements
        self.chart.edit(task, lambda record: record.update(changed))

    def foreign_approval(
        self, task: str, by: Identity, change: Callable[[Resource], object] = lambda _: None
    ) -> str:
        """Store an approval of the plan as it is now, as another host would. No Task lists it."""
        decision = self.approval_record(task, by, self.review(task).value("plan-digest"))
        change(decision)
        return self.chart.add(decision)

    def approval_record(self, task: str, by: Identity, plan_digest: str) -> Resource:
        """A decision that approves all the entries, with no more than the guide asks for."""
        url, count = self.guide.url, len(self.stored_proposal(task)["entry"])
        focus, version, proposal_digest = self.snapshot(task)
        entries = (("entry", "valueUnsignedInt", n) for n in range(count))
        evidence = f"{self.chart.evidence}/_history/{self.version(self.chart.evidence)}"
        verifier = {"coding": [{"system": records.PARTICIPANT, "code": "verifier"}]}
        return {
            "resourceType": "Provenance",
            "meta": {
                "tag": [self.guide.coding("proposal-record", "decision")],
                "security": [SYNTHETIC],
            },
            "extension": [
                records.complex_extension(
                    url("proposal-snapshot"),
                    ("proposal", "valueUri", focus),
                    ("version", "valueId", version),
                    ("digest", "valueString", proposal_digest),
                ),
                {"url": url("plan-digest"), "valueString": plan_digest},
                records.complex_extension(
                    url("approved-group"), ("name", "valueString", "all"), *entries
                ),
                records.complex_extension(url("grounds"), ("version", "valueString", evidence)),
                {"url": url("view-hash"), "valueString": "the hash of another host"},
            ],
            "target": [{"reference": focus}, {"reference": task}],
            "recorded": records.instant(),
            "activity": self.guide.concept("proposal-activity", "approve"),
            "agent": [{"type": verifier, "who": {"reference": by.reference}}],
        }

    # The operations.

    def call(self, path: str, body: Resource | bytes | None, by: Identity | None) -> Call:
        """Call an operation. With nobody as the caller, the token is not active."""
        return self.send(Call(path, body), by)

    def send(self, call: Call, by: Identity | None) -> Call:
        """Make a call that is ready."""
        if by and self.session.chart_url:
            by = replace(by, reference=f"{self.session.chart_url}/{by.reference}")
        if by:
            self.store.issue(call.token, by, self.interference)
        self._calls.append(call)
        self.session.calls.append(call)
        call.send(self.session.http)
        return call

    def try_plan(self, proposal: Resource) -> Call:
        """`Bundle/$plan`."""
        return self.call("Bundle/$plan", parameters(proposal=proposal), self.agent)

    def plan(self, *entries: Resource) -> Parts:
        """The plan of some entries."""
        return self.answered(self.try_plan(self.proposal(*entries)), "A valid proposal's $plan")

    def try_submit(self, proposal: Resource, task: str = "", by: Identity | None = None) -> Call:
        """`$submit`, which with a Task revises."""
        body = parameters(proposal=proposal, task={"reference": task} if task else None)
        return self.call("Bundle/$submit", body, by or self.agent)

    def submit(
        self, proposal: Resource | None = None, task: str = "", by: Identity | None = None
    ) -> str:
        """Submit or revise, and give the Task."""
        call = self.try_submit(proposal or self.proposal(), task, by)
        made = self.answered(call, "A valid proposal's $submit").reference("task")
        require(self.chart.read(made), "$submit names a Task that the Store does not have.")
        return made

    def queue(self, *entries: Resource) -> str:
        """Submit some entries, and give their Task."""
        return self.submit(self.proposal(*entries))

    def review(self, task: str, by: Identity | None = None) -> Parts:
        """`Task/[id]/$plan`."""
        call = self.call(f"{task}/$plan", None, by or self.reviewer)
        return self.answered(call, "A review's $plan")

    def decide(self, task: str, by: Identity | None = None, **given: Any) -> Call:
        """`$decide`, with exactly these parameters."""
        return self.call(f"{task}/$decide", parameters(**given), by or self.reviewer)

    def look(self, task: str, by: Identity | None = None, **given: Any) -> Callable[[], Call]:
        """Get the view now, and give the way to approve it later."""
        view = self.review(task, by).value("view")
        return lambda: self.decide(task, by, verdict="approve", view=view, **given)

    def approve(self, task: str, by: Identity | None = None, **given: Any) -> Call:
        """Get the view, and approve it."""
        return self.look(task, by, **given)()

    def reject(self, task: str, comment: str | None = None) -> Parts:
        """Reject as a safety concern."""
        call = self.decide(task, verdict="reject", reason="safety-concern", comment=comment)
        return self.answered(call, "A rejection")

    def withdraw(self, task: str) -> Call:
        """`$withdraw`."""
        return self.call(f"{task}/$withdraw", parameters(comment="Not needed."), self.agent)

    # What the Store knows.

    def state(self, task: str) -> str | None:
        """A Task's state."""
        return self.guide.lifecycle.state_of(self.chart.read(task))

    def version(self, reference: str) -> str:
        """A record's version."""
        return version_of(self.chart.read(reference))

    def focus(self, task: str) -> str:
        """A Task's stored proposal."""
        return records.named_by(self.chart.read(task), "focus")

    def stored_proposal(self, task: str) -> Resource:
        """That proposal's Bundle."""
        return records.proposal_in(self.chart.read(self.focus(task)))

    def snapshot(self, task: str) -> list[str]:
        """What a record of this review has to say in proposal-snapshot."""
        focus = self.focus(task)
        return [focus, self.version(focus), digest(self.stored_proposal(task))]

    def exchanges(self) -> list[Exchange]:
        """The requests that the host made for this scene's calls."""
        tokens = {call.token for call in self._calls}
        return [exchange for exchange in self.store.journal if exchange.token in tokens]

    def commits(self) -> list[Exchange]:
        """Those that tried to change the chart."""
        return [exchange for exchange in self.exchanges() if exchange.aims_at_chart]

    def changes(self) -> list[Effect]:
        """What the host changed in the chart."""
        return [each for exchange in self.exchanges() for each in exchange.effects if each.in_chart]

    def created(self, resource_type: str, kind: str = "") -> list[Resource]:
        """The records of one type that the host made. A Provenance also has a kind."""
        return [
            each.after
            for exchange in self.exchanges()
            for each in exchange.effects
            if each.after and not each.before and each.after["resourceType"] == resource_type
            if records.record_kind(each.after) == kind
        ]

    # What has to hold. Each `case` is the suite's own words, and starts a sentence.

    def answered(self, call: Call, case: str) -> Parts:
        """The call succeeded."""
        require(call.status == 200, f"{case} was refused.", str(call))
        return call.out

    def untouched(self, case: str) -> None:
        """The host has changed nothing in the chart."""
        changed = ", ".join(each.reference for each in self.changes())
        require(not changed, f"{case} changed the chart.", changed)

    def refused(self, call: Call, codes: str | Sequence[str], case: str) -> None:
        """The call was refused with one of some codes."""
        allowed = [codes] if isinstance(codes, str) else codes
        mine = (
            e
            for exchange in self.exchanges()
            if exchange.token == call.token
            for e in exchange.effects
        )
        require(not any(each.in_chart for each in mine), f"{case} changed the chart.", str(call))
        require(call.status != 200, f"{case} was not refused.")
        wanted = f"{case} was not refused as {' or '.join(allowed)}."
        require(call.refusal in allowed, wanted, str(call))

    def applied(self, call: Call, task: str, case: str, *, changes: int = 1) -> Parts:
        """An approval took effect, with each change made once, and the host said so."""
        made = len(self.changes())
        require(made <= changes, f"{case} wrote more than was approved, or wrote it twice.")
        require(not made or call.status == 200, f"{case} committed, and was refused.", str(call))
        self.answered(call, case)
        require(made == changes, f"{case} did not write all that was approved.", str(call))
        require(self.state(task) == "applied", f"{case} did not leave the Task applied.")
        require(call.out.value("state") == "applied", f"{case} did not answer that it was applied.")
        return call.out

    def back_in_review(self, task: str, case: str) -> None:
        """An attempt failed, and the Task waits again, with the reason."""
        require(self.state(task) == "pending-review", f"{case} did not return the Task to review.")
        why = records.contained_output(self.chart.read(task), "outcome")
        require(why.get("issue"), f"{case} left no outcome on the Task.")

    def outcomes(self, plan: Parts, expected: Sequence[str], case: str) -> None:
        """A plan gives these outcomes."""
        found = plan.of_entries("outcome")
        said = f"It gives {found}. {' '.join(plan.findings('error'))[:300]}"
        require(found == list(expected), f"{case} was not planned as {', '.join(expected)}.", said)

    def blocked(self, proposal: Resource, case: str) -> None:
        """A proposal is shown as one that cannot be approved, and is not queued."""
        plan = self.try_plan(proposal)
        stopped = plan.out.value("approvable") is False and plan.out.findings("error")
        shown = f"{case} was not planned as blocked."
        require(stopped or plan.refusal == "invalid-proposal", shown, str(plan))
        self.refused(self.try_submit(proposal), ("blocked", "invalid-proposal"), case)
        require(not self.created("Task"), f"{case} was given a Task.")
