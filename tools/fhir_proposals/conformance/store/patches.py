"""A server need not take either kind of patch. One that it takes, it should get right."""

from collections.abc import Callable
from typing import Any

from fhir_proposals.conformance.cases import Case, patch_cases
from fhir_proposals.conformance.judging import Answer, judge
from fhir_proposals.conformance.running import Failed, Skipped, require
from fhir_proposals.conformance.store.transactions import commits
from fhir_proposals.fhir.jsonio import Resource, same
from fhir_proposals.store import probe
from fhir_proposals.store.scratch import Scratch, fresh_text
from fhir_proposals.store.transactions import entry

_STALE = "It does not honour the pin."
_NOT_REWRITTEN = "It does not rewrite the urn:uuid."


def pinned_json(scratch: Scratch) -> None:
    """A stale JSON Patch fails."""
    _offered(scratch, probe.set_text)
    require(probe.honours_pin(scratch, "PATCH"), _STALE)


def pinned_fhirpath(scratch: Scratch) -> None:
    """A stale FHIRPath Patch fails."""
    _offered(scratch, _set_text)
    require(probe.honours_pin(scratch, "PATCH", patch=_set_text), _STALE)


def rewriting_json(scratch: Scratch) -> None:
    """A JSON Patch may refer to what its transaction creates."""
    _offered(scratch, probe.set_text)
    require(probe.rewrites_uuid_in_json_patch(scratch), _NOT_REWRITTEN)


def rewriting_fhirpath(scratch: Scratch) -> None:
    """A FHIRPath Patch may refer to what its transaction creates."""

    def add_subject(_: Resource, link: Resource) -> Resource:
        name = {"name": "name", "valueString": "subject"}
        return _operation("add", "Basic", name, {"name": "value", "valueReference": link})

    _offered(scratch, _set_text)
    require(probe.rewrites_uuid(scratch, "PATCH", add_subject), _NOT_REWRITTEN)


def exact_json(scratch: Scratch) -> None:
    """A JSON Patch changes what it names and nothing else."""
    _offered(scratch, probe.set_text)
    require(probe.applies_json_patch(scratch), "It accepts a JSON Patch and does not apply it.")
    require(probe.json_patch_keeps_decimals(scratch), "A 1.50 that was not patched is altered.")


def exact_fhirpath(scratch: Scratch) -> None:
    """The server answers every patch case of the suite rightly."""
    _offered(scratch, _set_text)
    wrong = []
    for case in patch_cases():
        try:
            judge(case, _answer(scratch, case))
        except Failed:
            wrong.append(case.id)
    require(not wrong, f"It fails these cases: {', '.join(wrong)}.")


def _answer(scratch: Scratch, case: Case) -> Answer:
    reference = scratch.create(scratch.mark(case.input["resource"])).reference
    before = scratch.client.read(reference)
    accepted = commits(scratch, entry("PATCH", reference, case.input["patch"]))
    after = scratch.client.read(reference)
    if not accepted and same(before, after):
        return {"error": True}
    # These are the server's, or our marks. Some servers write a narrative of their own.
    added = ("id", "meta", "identifier", "text")
    return {"resource": {name: value for name, value in after.items() if name not in added}}


def _offered(scratch: Scratch, set_text: Callable[[str], Any]) -> None:
    reference = f"Basic/{scratch.record('dialects')['id']}"
    if not probe.transact(scratch, entry("PATCH", reference, set_text(fresh_text()))):
        raise Skipped("The server does not take this kind of patch in a transaction.")


def _set_text(text: str) -> Resource:
    return _operation("replace", "Basic.code.text", {"name": "value", "valueString": text})


def _operation(kind: str, path: str, *more: Resource) -> Resource:
    parts = [{"name": "type", "valueCode": kind}, {"name": "path", "valueString": path}, *more]
    return {"resourceType": "Parameters", "parameter": [{"name": "operation", "part": parts}]}
