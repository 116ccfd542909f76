"""The commit marker: the one record whose version orders everything done to a proposal.

It is the Task or, in synchronous review, the decision. The clinical transaction updates it under
a pin, and so does every other step. Of any two steps that start from the same version, one wins.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import extensions, objects, text
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.guide import Guide
from fhir_proposals.review.errors import NextStep, NoSuchReview, UnsafeServer, WrongState
from fhir_proposals.review.host import ATTEMPTS, TRANSIENT, Host
from fhir_proposals.review.records.elements import (
    HOLDERS,
    compact,
    extension_value,
    party_in,
    pointed_at,
    without_version,
)
from fhir_proposals.review.records.projection import (
    expiry_of,
    input_values,
    type_of,
    with_input_values,
)
from fhir_proposals.review.records.states import ProposalState, check_path, state_of
from fhir_proposals.store.client import Written
from fhir_proposals.store.errors import Conflict, Gone, NotFound

_CONTAINED_IDS = {"transaction-response": "response", "outcome": "outcome"}


class Moved(WrongState):
    """Someone else updated the marker first."""

    def __init__(self, marker: "Marker"):
        self.marker = marker
        super().__init__(
            f"Someone else changed {marker.reference} meanwhile, and it is now "
            f"{marker.state.words}. Look at it again."
        )


@dataclass(frozen=True)
class Marker:
    """One version of a commit marker. Changing it gives a copy, which `save` writes."""

    resource: Resource
    guide: Guide

    @property
    def reference(self) -> str:
        return reference_to(self.resource)

    @property
    def version(self) -> str:
        return version_of(self.resource)

    @property
    def is_task(self) -> bool:
        return bool(self.resource["resourceType"] == "Task")

    @cached_property
    def state(self) -> ProposalState:
        state = _state_of(self.resource, self.guide)
        if state is None:
            raise WrongState(
                f"Something else gave {self.reference} the status {self.resource.get('status')}, "
                'which is no state of a review. It cannot run unless that is set to "requested".'
            )
        return state

    @property
    def focus(self) -> str:
        """The stored proposal."""
        if self.is_task:
            return pointed_at(self.resource, "focus")
        return str(self._snapshot("proposal"))

    @property
    def proposal_version(self) -> str | None:
        """The version of the proposal that the marker last recorded."""
        return self.input("proposal-version") if self.is_task else self._snapshot("version")

    @property
    def digest(self) -> str | None:
        """The digest of that version."""
        return self.input("proposal-digest") if self.is_task else self._snapshot("digest")

    @property
    def decisions(self) -> list[str]:
        """The decisions on this version, oldest first. The last one started any execution."""
        return ([] if self.is_task else [self.reference]) + self.outputs("decision")

    @property
    def authors(self) -> list[str]:
        """Everyone whom a Task names as having written a version."""
        named = [self.resource.get("requester"), *self.inputs("author")]
        return list(filter(None, map(party_in, named)))

    @property
    def editors(self) -> list[str]:
        """The reviewers who have amended the proposal."""
        return list(filter(None, map(party_in, self.inputs("editor"))))

    @property
    def issues(self) -> tuple[Issue, ...]:
        """Why the last attempt failed or, once applied, what the checks after it found."""
        shown = ("error", "fatal", "warning") if self.state.is_applied else ("error", "fatal")
        return tuple(
            Issue(
                "warning" if item["severity"] == "warning" else "error",
                text(item, "details", "coding", 0, "code"),
                text(item, "details", "text") or text(item, "diagnostics"),
                text(item, "expression", 0),
            )
            for item in objects(self.contained("outcome"), "issue")
            if item.get("severity") in shown
        )

    def is_overdue(self, now: datetime) -> bool:
        """Whether its expiry has passed."""
        expires = expiry_of(self.resource)
        return expires is not None and expires <= now

    def input(self, code: str) -> str | None:
        """A Task's first input of this type."""
        return next(iter(self.inputs(code)), None)

    def inputs(self, code: str) -> list[Any]:
        """The values of a Task's inputs of this type."""
        return input_values(self.resource, code, self.guide)

    def outputs(self, code: str) -> list[str]:
        """The references among the outputs of this type."""
        found = (item for item in self._outputs() if self._output_type(item) == code)
        return [pointed_at(item, "valueReference") for item in found]

    def contained(self, code: str) -> Resource | None:
        """The contained resource that the output of this type names."""
        named = self.outputs(code)
        held: list[Resource] = self.resource.get("contained", [])
        return next((item for item in held if f"#{item.get('id')}" in named), None)

    def moved(self, *path: ProposalState) -> "Marker":
        """Take these steps of the lifecycle, in one write."""
        check_path(self.reference, self.state, path, self.guide)
        return self.in_state(path[-1]) if path else self

    def returned(self, *path: ProposalState) -> "Marker":
        """Go back to review if it has left it, and then take these steps."""
        return self.moved(*self.state.way_back(), *path)

    def in_state(self, state: ProposalState) -> "Marker":
        """Set the state with no regard for the last one, as only a new marker may."""
        if self.is_task:
            return self.with_elements(
                status=self.guide.lifecycle.states[state].status,
                businessStatus=self.guide.concept("proposal-state", state.value),
                statusReason=None,
            )
        url = self.guide.url("execution-state")
        others = [item for item in self.resource["extension"] if item.get("url") != url]
        extension = {"url": url, "valueCoding": self.guide.coding("proposal-state", state.value)}
        return self.with_elements(extension=[*others, extension])

    def paired(self) -> "Marker":
        """A Task whose two statuses agree again. It is this same object if they already do."""
        agree = not self.is_task or self.guide.lifecycle.state_of(self.resource)
        return self if agree else self.in_state(self.state)

    def with_elements(self, **changed: Any) -> "Marker":
        """Set top-level elements. An empty value removes one."""
        if "meta" in changed:
            changed["meta"] = {**self.resource.get("meta", {}), **changed["meta"]}
        return Marker(compact({**self.resource, **changed}), self.guide)

    def because(self, reason: Resource) -> "Marker":
        """Say why a Task is in its state."""
        return self.with_elements(statusReason=reason) if self.is_task else self

    def with_inputs(self, values: dict[str, list[Any]]) -> "Marker":
        """Replace a Task's inputs of these types."""
        if not self.is_task:
            return self
        return Marker(with_input_values(self.resource, values, self.guide), self.guide)

    def with_outputs(self, code: str, references: Sequence[str]) -> "Marker":
        """Replace the outputs of this type."""
        outputs = [item for item in self._outputs() if self._output_type(item) != code]
        outputs += [self._output(code, reference) for reference in references]
        if self.is_task:
            return self.with_elements(output=outputs)
        url = self.guide.url("execution-output")
        others = [item for item in self.resource["extension"] if item.get("url") != url]
        return self.with_elements(extension=others + outputs)

    def with_contained(self, code: str, resource: Resource | None) -> "Marker":
        """Keep the transaction response or an outcome inside the marker, or with None, drop it."""
        name = _CONTAINED_IDS[code]
        old = {f"#{name}", *self.outputs(code)}
        held = [r for r in self.resource.get("contained", []) if f"#{r.get('id')}" not in old]
        if resource is None:
            return self.with_outputs(code, []).with_elements(contained=held)
        held.append({**resource, "id": name})
        return self.with_outputs(code, [f"#{name}"]).with_elements(contained=held)

    def body(self, now: str) -> Resource:
        """The resource to send in an update."""
        stamped = {**self.paired().resource, "lastModified": now} if self.is_task else self.resource
        return without_version(stamped)

    def _snapshot(self, part: str) -> str | None:
        snapshots = extensions(self.resource, self.guide.url("proposal-snapshot"))
        return next((extension_value(item, part) for item in snapshots), None)

    def _outputs(self) -> list[Resource]:
        if self.is_task:
            return list(self.resource.get("output", []))
        return extensions(self.resource, self.guide.url("execution-output"))

    def _output_type(self, item: Resource) -> str:
        if self.is_task:
            return type_of(item, self.guide.system("task-output"))
        return str(item.get("valueReference", {}).get("display", ""))

    def _output(self, code: str, reference: str) -> Resource:
        if self.is_task:
            kind = self.guide.concept("task-output", code)
            return {"type": kind, "valueReference": {"reference": reference}}
        value = {"reference": reference, "display": code}
        return {"url": self.guide.url("execution-output"), "valueReference": value}


def _state_of(resource: Resource, guide: Guide) -> ProposalState | None:
    if resource["resourceType"] == "Task":
        return state_of(resource, guide) if resource.get("intent") == "proposal" else None
    coding = extension_value(resource, guide.url("execution-state"))
    code = str(coding.get("code")) if isinstance(coding, dict) else None
    return ProposalState(code) if code and code in guide.lifecycle.states else None


def markers_among(host: Host, resources: Iterable[Resource]) -> list[Marker]:
    """The review Tasks, and the decisions that are commit markers. The malformed are left out."""
    return [Marker(item, host.guide) for item in resources if _state_of(item, host.guide)]


def read_marker(host: Host, reference: str) -> Marker:
    """Read a review Task, or the decision of a synchronous review. A bare id is a Task's."""
    spelt = reference if "/" in reference else f"Task/{reference.strip()}"
    local = host.named(spelt, "a review", ("Task", "Provenance"))
    try:
        marker = Marker(host.client.read(local), host.guide)
    except (NotFound, Gone):
        raise NoSuchReview(f"There is no {local} on this server.", NextStep("queue")) from None
    if not marker.is_task:
        if _state_of(marker.resource, host.guide) is None:
            raise CannotRun(
                f"{local} is not the approval of a synchronous review. Give the review's Task."
            )
    elif marker.resource.get("intent") != "proposal" or not holds_proposals(host, marker.focus):
        raise NoSuchReview(
            f"{local} is not the review of a proposal that is stored on this server."
        )
    if not marker.version:
        raise UnsafeServer("This server keeps no versions, so no step of a review can be pinned.")
    return marker


def make_marker(host: Host, decision: str) -> Marker:
    """Make a stored approval the commit marker of a synchronous review.

    This is an update, because a create whose reply is lost can leave a second copy, and two
    markers would be two ways to run.
    """
    record = host.with_retries(lambda: host.client.read(decision))
    return save_marker(host, Marker(record, host.guide).in_state(ProposalState.EXECUTING))


def holds_proposals(host: Host, focus: str) -> bool:
    """Whether a reference is to a type, on this server, in which proposals are stored."""
    return (host.local(focus) or "").partition("/")[0] in HOLDERS


def save_marker(host: Host, marker: Marker) -> Marker:
    """Write a changed marker, pinned to the version that it was made from. Raises `Moved`."""
    body = marker.body(host.now())
    may_have_landed = False
    attempt = 0
    while True:
        try:
            return _as_written(host, body, host.client.update(body, version=marker.version))
        except Conflict:
            current = read_marker(host, marker.reference)
            if may_have_landed and _essence(current) == _essence(Marker(body, host.guide)):
                return current
            raise Moved(current) from None
        except TRANSIENT as error:
            # The pin makes a repeat harmless: if the first write landed, the second conflicts.
            may_have_landed = True
            if not host.back_off(attempt, error):
                raise
        attempt += 1


def _as_written(host: Host, body: Resource, written: Written) -> Marker:
    if written.version is None:
        raise UnsafeServer("This server does not say which version an update made.")
    return Marker(body, host.guide).with_elements(meta={"versionId": written.version})


def _essence(marker: Marker) -> tuple[object, ...]:
    return marker.state, marker.decisions, marker.digest, marker.resource.get("lastModified")


def update_marker(host: Host, marker: Marker, change: Callable[[Marker], Marker]) -> Marker:
    """Save `change(marker)`, working it out afresh whenever someone else got there first.

    `change` raises if the step no longer makes sense, and returns its argument if it is done.
    """
    for _ in range(ATTEMPTS):
        changed = change(marker)
        if changed is marker:
            return marker
        try:
            return save_marker(host, changed)
        except Moved as moved:
            marker = moved.marker
    raise Moved(marker)
