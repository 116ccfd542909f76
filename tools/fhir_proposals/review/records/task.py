"""A review Task, which is the commit marker: the one record whose version orders every step.

The clinical transaction updates it under a pin, and so does every other step. Of any two steps that
start from the same version, one wins. Nothing here reads or writes: `task_store` does.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any, Self

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import at, extensions, member, objects, text
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.fhir.versions import security_labels, version_of
from fhir_proposals.guide import Guide
from fhir_proposals.review.errors import WrongState, write_in_doubt
from fhir_proposals.review.records.elements import (
    code_in,
    compact,
    identifier_token,
    is_older,
    link,
    party_in,
    pointed_at,
    read_instant,
    value_in,
    with_chart_base,
    without_version,
)
from fhir_proposals.review.records.fingerprints import (
    Fingerprint,
    first_fingerprint,
    grounds_extensions,
    read_fingerprint,
)
from fhir_proposals.review.records.projection import (
    expiry_of,
    projected_elements,
    review_codings,
    task_input,
    type_of,
)
from fhir_proposals.review.records.states import ProposalState, check_path, state_of
from fhir_proposals.review.records.storage import StoredProposal, identifier_of

AUDIT_ON_TASK = "audit-on-task"
"""The rule of the facts that a Task keeps where the server refuses AuditEvents."""

ABANDONED_AFTER = timedelta(minutes=5)
"""After this long, any reviewer may take over an execution. That is safe at any moment."""

_CONTAINED_IDS = {"transaction-response": "response", "outcome": "outcome"}


@dataclass(frozen=True)
class ReviewTask:
    """One version of a review Task. Changing it gives a copy, which `save_task` writes."""

    resource: Resource
    guide: Guide

    @property
    def reference(self) -> str:
        return reference_to(self.resource)

    @property
    def version(self) -> str:
        return version_of(self.resource)

    @cached_property
    def state(self) -> ProposalState:
        state = state_of(self.resource, self.guide)
        if state is None:
            raise WrongState(
                f"Something else gave {self.reference} the status {self.resource.get('status')}, "
                'which is no state of a review. It cannot run unless that is set to "requested".'
            )
        return state

    @property
    def focus(self) -> str:
        """The stored proposal."""
        return pointed_at(self.resource, "focus")

    @property
    def patient(self) -> str:
        """Whom it is filed under. A synchronous review may name nobody."""
        return pointed_at(self.resource, "for")

    @property
    def proposal_version(self) -> str | None:
        """The version of the proposal that the Task last recorded. A bare Task has none."""
        return self.input("proposal-version")

    @property
    def digest(self) -> str | None:
        """The digest of that version."""
        return self.input("proposal-digest")

    @property
    def decisions(self) -> list[str]:
        """The decisions on this version, oldest first."""
        return self.outputs("decision")

    @property
    def last_decision(self) -> str | None:
        """The newest decision, which started any execution."""
        return next(reversed(self.decisions), None)

    @property
    def authors(self) -> list[str]:
        """Everyone whom it names as an author."""
        return list(
            filter(None, map(party_in, [self.resource.get("requester"), *self.inputs("author")]))
        )

    @property
    def editors(self) -> list[str]:
        """The reviewers who have amended the proposal."""
        return list(filter(None, map(party_in, self.inputs("editor"))))

    @property
    def grounds(self) -> Fingerprint | None:
        """What its author relied on. None if no host has recorded that."""
        return read_fingerprint(self.resource, self.guide) or first_fingerprint(
            self.input("grounds")
        )

    @property
    def issues(self) -> tuple[Issue, ...]:
        """Why the last attempt failed or, once applied, what the checks after it found."""
        shown = ("error", "fatal", "warning") if self.state.is_applied else ("error", "fatal")
        return self._outcome(shown)

    @property
    def audit_facts(self) -> tuple[Issue, ...]:
        """What its AuditEvents would have said, if the server refused them."""
        return tuple(i for i in self._outcome(("information",)) if i.rule == AUDIT_ON_TASK)

    def _outcome(self, severities: tuple[str, ...]) -> tuple[Issue, ...]:
        return tuple(
            Issue(
                "error" if item["severity"] == "fatal" else item["severity"],
                text(item, "details", "coding", 0, "code"),
                text(item, "details", "text") or text(item, "diagnostics"),
                text(item, "expression", 0),
                code=text(item, "code") or "invalid",
            )
            for item in objects(self.contained("outcome"), "issue")
            if item.get("severity") in severities
        )

    @property
    def is_synchronous(self) -> bool:
        """Whether it was made at its decision, and has not waited in a queue."""
        return True in self.inputs("synchronous")

    @property
    def has_review_code(self) -> bool:
        """Whether its code tells it from any other Task."""
        codings = objects(self.resource.get("code"), "coding")
        return code_in(codings, self.guide.system("proposal-record")) == "review"

    @property
    def is_hosted(self) -> bool:
        """Whether it has all that a host adds to a bare Task."""
        described = self.proposal_version and self.digest and "identifier" in self.resource
        return self.has_review_code and bool(described)

    @property
    def write_sent(self) -> datetime | None:
        """When the one write to a chart server was about to be sent."""
        return read_instant(text(self._of_type("output", "write-sent"), 0, "valueInstant"))

    @property
    def search_lag(self) -> float:
        """The seconds for which the host waited for a search of the chart to find the write."""
        seconds = at(self._of_type("output", "search-lag"), 0, "valueDecimal")
        return float(seconds) if isinstance(seconds, int | float | Decimal) else 0.0

    @property
    def is_in_doubt(self) -> bool:
        """Whether a write may have been sent to a chart server, and is not known to be there."""
        return bool(self._of_type("output", "write-sent")) and not self.state.is_applied

    @property
    def awaits_decision(self) -> bool:
        """Whether its state lets a reviewer decide, with nothing to recover first."""
        if self.is_in_doubt:
            return False
        if self.state is ProposalState.DRAFT:
            return self.is_synchronous
        return self.state.is_open and not self.state.is_under_way

    def is_overdue(self, now: datetime) -> bool:
        """Whether its expiry has passed."""
        expires = expiry_of(self.resource)
        return expires is not None and expires <= now

    def is_abandoned(self, now: datetime) -> bool:
        """Whether an execution began, and has been silent for too long."""
        if self.is_in_doubt:
            return False
        changed = read_instant(self.resource.get("lastModified"))
        if changed and changed <= now:
            return self.state.is_under_way and now - changed >= ABANDONED_AFTER
        return self.state.is_under_way and is_older(self.resource, ABANDONED_AFTER, now)

    def input(self, code: str) -> str | None:
        """Its first input of this type."""
        return next(iter(self.inputs(code)), None)

    def inputs(self, code: str) -> list[Any]:
        """The values of its inputs of this type."""
        return [value_in(item) for item in self._of_type("input", code)]

    def outputs(self, code: str) -> list[str]:
        """The references among the outputs of this type."""
        return [pointed_at(item, "valueReference") for item in self._of_type("output", code)]

    def contained(self, code: str) -> Resource | None:
        """The contained resource that the output of this type names."""
        held = objects(self.resource, "contained")
        return next((item for item in held if f"#{item.get('id')}" in self.outputs(code)), None)

    def moved(self, *path: ProposalState) -> Self:
        """Take these steps of the lifecycle, in one write."""
        check_path(self.reference, self.state, path, self.guide)
        return self.in_state(path[-1]) if path else self

    def returned(self, *path: ProposalState) -> Self:
        """Go back to review if it has left it, and then take these steps."""
        return self.moved(*self.state.way_back(), *path)

    def in_state(self, state: ProposalState) -> Self:
        """Set the state with no regard for the last one, as only a new Task may."""
        if self.is_in_doubt and state is not self.state and not state.is_applied:
            raise write_in_doubt(self.reference)
        return self.with_elements(
            status=self.guide.lifecycle.states[state].status,
            businessStatus=self.guide.concept("proposal-state", state.value),
            statusReason=None,
        )

    def paired(self) -> Self:
        """A Task whose two statuses agree. It is this same object if they already do."""
        return self if self.guide.lifecycle.state_of(self.resource) else self.in_state(self.state)

    def with_elements(self, **changed: Any) -> Self:
        """Set top-level elements. An empty value removes one."""
        if "meta" in changed:
            changed["meta"] = {**self.resource.get("meta", {}), **changed["meta"]}
        return replace(self, resource=compact({**self.resource, **changed}))

    def with_inputs(self, values: Mapping[str, Iterable[Any]]) -> Self:
        """Replace the inputs of these types."""
        old = [item for code in values for item in self._of_type("input", code)]
        kept = [item for item in objects(self.resource, "input") if item not in old]
        added = [task_input(code, value, self.guide) for code in values for value in values[code]]
        return self.with_elements(input=kept + added)

    def with_outputs(self, code: str, references: Iterable[str]) -> Self:
        """Replace the outputs of this type."""
        old = self._of_type("output", code)
        kept = [item for item in objects(self.resource, "output") if item not in old]
        added = [
            {"type": self.guide.concept("task-output", code), "valueReference": link(reference)}
            for reference in references
        ]
        return self.with_elements(output=kept + added)

    def with_write_sent(self, time: str | None) -> Self:
        """Mark that the write to a chart server is being sent, or with None, that it was not."""
        return self._with_output("write-sent", "valueInstant", time)

    def with_search_lag(self, seconds: float) -> Self:
        """Record how long a search of the chart server took to find the write, if any time."""
        return self._with_output("search-lag", "valueDecimal", seconds)

    def _with_output(self, code: str, key: str, value: object) -> Self:
        kept = objects(self.with_outputs(code, []).resource, "output")
        added = {"type": self.guide.concept("task-output", code), key: value}
        return self.with_elements(output=[*kept, added] if value else kept)

    def with_decisions(self, *decisions: str) -> Self:
        """List these decisions too. The last of them becomes the Task's last."""
        listed = dict.fromkeys((*self.decisions, *decisions))
        return self.with_outputs("decision", sorted(listed, key=lambda name: name == decisions[-1]))

    def with_contained(self, code: str, resource: Resource | None) -> Self:
        """Keep the transaction response or an outcome inside the Task, or with None, drop it."""
        name = _CONTAINED_IDS[code]
        old = {f"#{name}", *self.outputs(code)}
        held = [r for r in objects(self.resource, "contained") if f"#{r.get('id')}" not in old]
        if resource is None:
            return self.with_outputs(code, []).with_elements(contained=held)
        held.append({**resource, "id": name})
        return self.with_outputs(code, [f"#{name}"]).with_elements(contained=held)

    def with_grounds(self, grounds: Fingerprint) -> Self:
        """Replace the record of the grounds."""
        old = extensions(self.resource, self.guide.url("grounds"))
        kept = [item for item in objects(self.resource, "extension") if item not in old]
        written = kept + grounds_extensions(grounds, self.guide)
        return self.with_elements(extension=written).with_inputs({"grounds": []})

    def as_once_rejected(self) -> Self:
        """Tagged so that a search finds its rejection, whatever its state becomes."""
        tag = self.guide.coding("proposal-state", ProposalState.REJECTED)
        tags = [each for each in objects(self.resource.get("meta"), "tag") if each != tag]
        return self.with_elements(meta={"tag": [*tags, tag]})

    def with_identifiers(self, *identifiers: Resource) -> Self:
        """Be found by these identifiers too."""
        known = objects(self.resource, "identifier")
        for identifier in identifiers:
            if identifier_token(identifier) not in map(identifier_token, known):
                known.append(identifier)
        return self.with_elements(identifier=known)

    def describing(self, stored: StoredProposal) -> Self:
        """A hosted Task that names this version of its proposal, in that version's words."""
        projected = projected_elements(stored.bundle, stored.reference, self.guide)
        # A Task must have one, even while a proposal with no summary is being rejected.
        projected["description"] = projected["description"] or self.resource.get("description")
        labels = security_labels(self.resource)
        labels += [c for c in objects(projected["meta"], "security") if c not in labels]
        projected["meta"] = compact({"security": labels})
        code = member(self.resource, "code")
        codings = objects(code, "coding")
        codings += [
            c for c in review_codings(self.guide) if code_in(codings, c["system"]) != c["code"]
        ]
        versions = {"proposal-version": [stored.version], "proposal-digest": [stored.digest]}
        described = self.with_elements(**projected, code={**code, "coding": codings})
        return described.with_identifiers(identifier_of(stored.bundle, self.guide)).with_inputs(
            versions
        )

    def body(self, now: str) -> Resource:
        """The resource to send in an update."""
        task = self.paired() if "businessStatus" in self.resource else self.in_state(self.state)
        body = without_version({**task.resource, "lastModified": now})
        return with_chart_base(body, base) if (base := self.input("chart")) else body

    def _of_type(self, element: str, code: str) -> list[Resource]:
        return self._by_type.get((element, code), [])

    @cached_property
    def _by_type(self) -> dict[tuple[str, str], list[Resource]]:
        found: dict[tuple[str, str], list[Resource]] = {}
        for element in ("input", "output"):
            system = self.guide.system(f"task-{element}")
            for item in objects(self.resource, element):
                found.setdefault((element, type_of(item, system)), []).append(item)
        return found
