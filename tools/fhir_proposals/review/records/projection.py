"""The review Task, projected from its proposal. No I/O."""

from datetime import datetime
from typing import Any

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects, text
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.metadata import read_metadata
from fhir_proposals.review.records.elements import (
    EARLIEST,
    code_in,
    compact,
    inherited_labels,
    instant,
    link,
    time_span,
)

FULFILL = {"system": "http://hl7.org/fhir/CodeSystem/task-code", "code": "fulfill"}
_INPUT_KEYS = {
    "proposal-version": "valueId",
    "risk-tier": "valueCoding",
    "author": "valueReference",
    "editor": "valueReference",
    "policy": "valueUri",
    "policy-source": "valueAttachment",
    "required-risk-tier": "valueCoding",
    "required-reviewers": "valuePositiveInt",
    "required-qualification": "valueCoding",
    "required-non-editor": "valueBoolean",
    "required-pin": "valueBoolean",
    "required-profile": "valueCanonical",
    "synchronous": "valueBoolean",
    "chart": "valueUrl",
}


def project_task(
    proposal: Resource,
    *,
    focus: str,
    patient: str | None,
    expires: datetime | None = None,
    guide: Guide,
) -> Resource:
    """The Task that puts a stored proposal in the queue. Its words are all the Bundle's."""
    return compact(
        {
            "resourceType": "Task",
            "identifier": [proposal["identifier"]] if "identifier" in proposal else None,
            "status": guide.lifecycle.states["pending-review"].status,
            "businessStatus": guide.concept("proposal-state", "pending-review"),
            "intent": "proposal",
            "code": {"coding": review_codings(guide)},
            **projected_elements(proposal, focus, guide),
            "for": link(patient),
            "requester": link(read_metadata(proposal, guide).author),
            "restriction": expires and expiry_restriction(expires),
        }
    )


def review_codings(guide: Guide) -> list[Resource]:
    """The codings of a hosted Task's `code`."""
    return [dict(FULFILL), guide.coding("proposal-record", "review")]


def projected_elements(proposal: Resource, focus: str, guide: Guide) -> Resource:
    """The Task's elements that follow each version of the proposal. None means absent."""
    metadata = read_metadata(proposal, guide)
    return {
        "meta": compact({"security": inherited_labels(proposal)}),
        "description": metadata.summary,
        "focus": link(focus),
        "reasonCode": compact({"text": metadata.reason}),
    }


def expiry_restriction(expires: datetime) -> Resource:
    """`Task.restriction`, which holds the expiry."""
    return {"period": {"end": instant(expires)}}


def expiry_of(task: Resource) -> datetime | None:
    """When a Task expires. An expiry that cannot be read has passed."""
    end = text(task, "restriction", "period", "end")
    return (time_span(end) or (EARLIEST, EARLIEST))[1] if end else None


def task_input(code: str, value: Any, guide: Guide) -> Resource:
    """One of a Task's inputs."""
    return {"type": guide.concept("task-input", code), _INPUT_KEYS.get(code, "valueString"): value}


def type_of(item: Resource, system: str) -> str:
    """The guide's code for a Task's input or output."""
    return code_in(objects(item.get("type"), "coding"), system)
