"""The review Task, projected from its proposal. No I/O."""

from calendar import monthrange
from datetime import UTC, datetime, timedelta
from typing import Any

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import text
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.metadata import read_metadata
from fhir_proposals.review.records.elements import (
    EARLIEST,
    LATEST,
    code_in,
    compact,
    inherited_labels,
    instant,
    link,
    read_instant,
    value_in,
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
            "code": {"coding": [dict(FULFILL), guide.coding("proposal-record", "review")]},
            **projected_elements(proposal, focus, guide),
            "for": link(patient),
            "requester": link(read_metadata(proposal, guide).author),
            "restriction": expires and expiry_restriction(expires),
        }
    )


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
    """When a Task expires. A period that ends on a date, month or year includes all of it."""
    end = text(task, "restriction", "period", "end")
    if not end or "T" in end:
        # An expiry that cannot be read must not mean that there is none.
        return (read_instant(end) or EARLIEST) if end else None
    try:
        year, month, day = (*map(int, end.split("-")), 0, 0)[:3]
        month = month or 12
        last = datetime(year, month, day or monthrange(year, month)[1], tzinfo=UTC)
    except (ValueError, OverflowError):
        return EARLIEST
    return min(last, LATEST) + timedelta(days=1)


def input_values(task: Resource, code: str, guide: Guide) -> list[Any]:
    """The values of a Task's inputs of one type."""
    system = guide.system("task-input")
    return [value_in(item) for item in task.get("input", []) if type_of(item, system) == code]


def with_input_values(task: Resource, values: dict[str, list[Any]], guide: Guide) -> Resource:
    """A copy of a Task in which the inputs of these types are replaced."""
    system = guide.system("task-input")
    kept = [item for item in task.get("input", []) if type_of(item, system) not in values]
    added = [task_input(code, value, guide) for code, items in values.items() for value in items]
    return compact({**task, "input": kept + added})


def task_input(code: str, value: Any, guide: Guide) -> Resource:
    """One of a Task's inputs."""
    return {"type": guide.concept("task-input", code), _INPUT_KEYS.get(code, "valueString"): value}


def type_of(item: Resource, system: str) -> str:
    """The guide's code for a Task's input or output."""
    return code_in(item.get("type", {}).get("coding", []), system)
