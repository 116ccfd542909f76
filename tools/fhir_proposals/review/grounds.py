"""The grounds of a proposal: its evidence, and what the searches that policy watches find."""

from collections.abc import Mapping
from dataclasses import dataclass

from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.jsonio import Resource, dumps, loads
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.proposal.model import Plan
from fhir_proposals.review.host import Host
from fhir_proposals.review.shapes import reference_to, version_of

_FORMAT = 1
_EVIDENCE = "evidence"

Fingerprint = dict[str, dict[str, str]]
"""For the evidence and for each search, the version of every resource found."""


@dataclass(frozen=True)
class Grounds:
    """The grounds as they are now."""

    found: Mapping[str, Mapping[str, Resource]]
    """By `evidence` or by search, then by reference."""
    reasons: Mapping[str, str]
    cited: Mapping[str, str]
    """The versions of the evidence that the author named."""

    def fingerprint(self) -> Fingerprint:
        """What to compare with later."""
        return {
            source: {reference: version_of(item) for reference, item in resources.items()}
            for source, resources in self.found.items()
        }

    def to_text(self) -> str:
        """What the author relied on, as a Task keeps it."""
        relied_on = self.fingerprint()
        relied_on[_EVIDENCE].update(self.cited)
        return dumps({"format": _FORMAT, "versions": relied_on}, sort_keys=True)

    def moved_since(self, earlier: Fingerprint) -> tuple[str, ...]:
        """A sentence for each thing that is new, changed or gone."""
        sentences = []
        for source, now in self.found.items():
            then = earlier.get(source)
            if then is None:  # Policy did not watch this then.
                continue
            why = self.reasons[source].rstrip(". ")
            for reference in sorted({*then, *now}):
                if reference not in now:
                    gone = "is not in the chart" if source == _EVIDENCE else "no longer applies"
                    sentences.append(f"{why}: {reference} {gone}.")
                elif then.get(reference) != (version := version_of(now[reference])):
                    what = f"is now at version {version}" if reference in then else "is new"
                    sentences.append(f"{why}: {_label(now[reference])} {what}.")
        return tuple(sentences)


def read_grounds(host: Host, plan: Plan, chart: Chart) -> Grounds:
    """Read them. The proposal's own targets are left out: the drift classifier judges those."""
    targets = {entry.target for entry in plan.entries}
    cited = {}
    for uri in plan.metadata.evidence:
        if (reference := host.local(uri)) and reference not in targets:
            cited[reference] = uri.partition("/_history/")[2]
    evidence = chart.read_many(list(cited)) if cited else {}
    searches = [watch.search for watch in plan.watches]
    results = chart.search_many(searches) if searches else {}
    found = {_EVIDENCE: {reference: item for reference, item in evidence.items() if item}}
    for search, resources in results.items():
        found[search] = {reference_to(r): r for r in resources if reference_to(r) not in targets}
    reasons = {watch.search: watch.reason for watch in plan.watches}
    return Grounds(
        found,
        {**reasons, _EVIDENCE: "The evidence changed"},
        {reference: version for reference, version in cited.items() if version},
    )


def from_text(text: str | None) -> Fingerprint:
    """The fingerprint that a Task keeps. A Task that another tool wrote has none."""
    try:
        versions = loads(text or "")["versions"]
        return {source: dict(found) for source, found in versions.items()}
    except (ParseError, AttributeError, KeyError, TypeError, ValueError):
        return {}


def _label(resource: Resource) -> str:
    concept = resource.get("code") or resource.get("medicationCodeableConcept")
    names = [concept, *concept.get("coding", [])] if isinstance(concept, dict) else []
    name = next(filter(None, (item.get("text") or item.get("display") for item in names)), None)
    return f"{name} ({reference_to(resource)})" if name else reference_to(resource)
