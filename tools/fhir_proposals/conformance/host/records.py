"""Read and write the records of review as the guide's text gives them.

Nothing here comes from this project's own lifecycle, which is one of the things under test.
"""

from base64 import b64decode, b64encode
from datetime import UTC, datetime, timedelta
from typing import Any

from fhir_proposals.fhir.documents import parse
from fhir_proposals.fhir.jsonio import Resource, dumps, same
from fhir_proposals.fhir.lookup import choice, extension_values, extensions, member, objects, text
from fhir_proposals.fhir.references import name_in
from fhir_proposals.guide import Guide

FULFILL = {"system": "http://hl7.org/fhir/CodeSystem/task-code", "code": "fulfill"}
PARTICIPANT = "http://terminology.hl7.org/CodeSystem/provenance-participant-type"


def instant(**from_now: float) -> str:
    """A time, as far from now as `timedelta`'s arguments say."""
    return (datetime.now(UTC) + timedelta(**from_now)).isoformat(timespec="milliseconds")


def codes(concept: Any, key: str = "coding") -> list[str]:
    """The codes of a CodeableConcept, or of another list of Codings."""
    return [text(coding, "code") for coding in objects(concept, key)]


def has_coding(codings: list[Resource], wanted: Resource) -> bool:
    """Whether one has the same system and code."""
    return any(all(each.get(k) == wanted[k] for k in ("system", "code")) for each in codings)


def named_by(holder: Any, *pointer: str | int) -> str:
    """What the Reference at a pointer names, as `Type/id`."""
    return name_in(text(holder, *pointer, "reference"))


def noted(task: Resource, side: str, code: str) -> list[Any]:
    """The values of a Task's `input` or `output` of one type."""
    items = objects(task, side)
    return [choice(item, "value")[1] for item in items if code in codes(item.get("type"))]


def noted_references(task: Resource, side: str, code: str) -> list[str]:
    """The same, where they are References."""
    return [named_by(value) for value in noted(task, side, code)]


def contained_output(task: Resource, code: str) -> Resource:
    """The contained resource that a Task's output names, or an empty one."""
    names = noted_references(task, "output", code)
    return next((each for each in objects(task, "contained") if f"#{each.get('id')}" in names), {})


def task_input(guide: Guide, code: str, **value: Any) -> Resource:
    """One of a Task's inputs."""
    return {"type": guide.concept("task-input", code), **value}


def state_elements(guide: Guide, state: str) -> Resource:
    """The elements that put a Task in a state."""
    status = guide.lifecycle.states[state].status
    return {"status": status, "businessStatus": guide.concept("proposal-state", state)}


def record_kind(resource: Resource | None) -> str:
    """`decision` or `execution`, by a Provenance's tag."""
    tags = codes(member(resource, "meta"), "tag")
    return next((kind for kind in ("decision", "execution") if kind in tags), "")


def agents(provenance: Resource, kind: str) -> set[str]:
    """Who took one part."""
    found = objects(provenance, "agent")
    return {named_by(agent, "who") for agent in found if kind in codes(agent.get("type"))}


def complex_extension(url: str, *parts: tuple[str, str, Any]) -> Resource:
    """An extension with parts, each given as its name, its value's key and its value."""
    return {"url": url, "extension": [{"url": name, key: value} for name, key, value in parts]}


def snapshot_in(guide: Guide, record: Resource) -> list[Any]:
    """The stored proposal, version and digest that a record is about."""
    return [
        value
        for snapshot in extensions(record, guide.url("proposal-snapshot"))
        for part in ("proposal", "version", "digest")
        for value in extension_values(snapshot, part)
    ]


def approved_entries(guide: Guide, record: Resource) -> list[Any]:
    """The positions of the entries that a decision or a Provenance lists."""
    groups = extensions(record, guide.url("approved-group"))
    return sorted(index for group in groups for index in extension_values(group, "entry"))


def grounds_in(guide: Guide, record: Resource) -> dict[str, set[str]]:
    """The versions that a Task or decision lists, by search. Those of the evidence are under ""."""
    return {
        "".join(extension_values(each, "search")): set(extension_values(each, "version"))
        for each in extensions(record, guide.url("grounds"))
    }


def envelope(guide: Guide, proposal: Resource, patient: str) -> Resource:
    """A proposal in a DocumentReference."""
    data = b64encode(dumps(proposal).encode()).decode()
    return {
        "resourceType": "DocumentReference",
        "status": "current",
        "type": guide.concept("proposal-record", "envelope"),
        "subject": {"reference": patient},
        "content": [{"attachment": {"contentType": "application/fhir+json", "data": data}}],
    }


def proposal_in(stored: Resource) -> Resource:
    """A stored proposal, out of any envelope."""
    if stored.get("resourceType") != "DocumentReference":
        return stored
    return parse(b64decode(text(stored, "content", 0, "attachment", "data"))).resource or {}


def same_content(found: Resource | None, expected: Resource) -> bool:
    """Whether two records are written alike, apart from id and bookkeeping."""

    def content(record: Resource | None) -> Resource:
        labels = member(record, "meta").get("security")
        return {**(record or {}), "id": "", "meta": labels}

    return same(content(found), content(expected))
