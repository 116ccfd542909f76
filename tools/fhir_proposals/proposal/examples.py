"""The guide's example files, as they read under the guide's canonical."""

from base64 import b64decode, b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fhir_proposals.fhir.documents import read_resource
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide import Guide, SourceError, home
from fhir_proposals.proposal.digest import digest, plan_digest


def read_examples(guide: Guide, root: Path | None = None) -> dict[str, Resource]:
    """Every example of the guide, by its path. `root` is the folder that holds `examples/`.

    Under another canonical a proposal has another digest, so the records that name it change too.
    """
    folder = (root or home.root()) / "examples"
    examples = {example.path: read_resource(folder / example.path) for example in guide.examples}
    for example in guide.examples:
        resource = examples[example.path]
        if f"{resource['resourceType']}/{resource.get('id')}" != example.reference:
            raise SourceError(f"{folder / example.path}:1: This must be {example.reference}.")
    if guide.canonical == guide.written_canonical:
        return examples
    moved = {guide.written_canonical: guide.canonical}
    digests = {
        digest(resource): digest(_replace(resource, moved))
        for resource in examples.values()
        if resource["resourceType"] == "Bundle"
    }
    moved |= _without_prefixes(digests)
    plans = (examples[e.path] for e in guide.examples if e.profile == "ChangeProposalPlan")
    moved |= _without_prefixes({plan_digest(p): plan_digest(_replace(p, moved)) for p in plans})
    return {path: _replace(resource, moved) for path, resource in examples.items()}


def _without_prefixes(digests: Mapping[str, str]) -> dict[str, str]:
    return {old.partition(":")[2]: new.partition(":")[2] for old, new in digests.items()}


def _replace(value: Any, texts: Mapping[str, str]) -> Any:
    if isinstance(value, str):
        for old, new in texts.items():
            value = value.replace(old, new)
        return value
    if isinstance(value, list):
        return [_replace(item, texts) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get("contentType") == "application/fhir+json" and "data" in value:
        enclosed = _replace(b64decode(value["data"]).decode(), texts)
        return {**value, "data": b64encode(enclosed.encode()).decode()}
    return {key: _replace(item, texts) for key, item in value.items()}
