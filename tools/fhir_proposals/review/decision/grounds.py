"""The grounds of a proposal: its evidence, and what the searches that policy watches find."""

from collections.abc import Mapping
from dataclasses import dataclass

from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.jsonio import Resource, dumps, loads
from fhir_proposals.fhir.references import (
    reference_to,
    references_in,
    split_version,
    unversioned,
    versioned,
)
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.proposal.model import Plan
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.elements import inherited_labels

_FORMAT = 1
_EVIDENCE = "evidence"
_WITHHELD = "?"
"""Stands for the version of evidence that a token may not read. It is no legal version."""

_UNRESTRICTED = ("U", "L", "N", "HTEST")
"""The security labels that ask for no more care than any chart gets."""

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
    withheld: frozenset[str] = frozenset()
    """Evidence that this token may not read. The view says so."""
    unchecked: tuple[str, ...] = ()
    """A sentence for each watched search that the server would not run."""
    patient: str = ""

    def fingerprint(self) -> Fingerprint:
        """What to compare with later."""
        versions = {
            source: {reference: version_of(item) for reference, item in resources.items()}
            for source, resources in self.found.items()
        }
        versions.setdefault(_EVIDENCE, {}).update(dict.fromkeys(self.withheld, _WITHHELD))
        return versions

    def versions(self) -> list[str]:
        """Each record found, with its version. The hash of a view covers these."""
        found = (item for resources in self.found.values() for item in resources.items())
        return sorted({versioned(name, version_of(resource)) for name, resource in found})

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
                unknown = reference in self.withheld or then.get(reference) == _WITHHELD
                if unknown and source == _EVIDENCE:
                    continue
                if reference not in now:
                    gone = "is not in the chart" if source == _EVIDENCE else "no longer applies"
                    sentences.append(f"{why}: {reference} {gone}.")
                elif then.get(reference) != (version := version_of(now[reference])):
                    what = f"is now at version {version}" if reference in then else "is new"
                    sentences.append(f"{why}: {_label(now[reference], self.patient)} {what}.")
        return tuple(sentences)


def read_grounds(host: Host, plan: Plan, chart: Chart) -> Grounds:
    """Read them. The proposal's own targets are left out: the drift classifier judges those."""
    targets = {entry.target for entry in plan.entries}
    cited = {}
    for uri in plan.metadata.evidence:
        if (reference := host.local(uri)) and reference not in targets:
            cited[reference] = split_version(uri)[1]
    reading = Reading(chart, host.definitions)
    reading.read(cited)
    results = reading.search((watch.search for watch in plan.watches), optional=True)
    found = {_EVIDENCE: {name: item for name in cited if (item := reading.records.get(name))}}
    for search, resources in results.items():
        found[search] = {reference_to(r): r for r in resources if reference_to(r) not in targets}
    reasons = {watch.search: watch.reason for watch in plan.watches}
    return Grounds(
        found,
        {**reasons, _EVIDENCE: "The evidence changed"},
        {reference: version for reference, version in cited.items() if version},
        frozenset(reading.withheld),
        tuple(
            f"The server would not let this be checked, so look for yourself: {watch.reason}"
            for watch in plan.watches
            if watch.search not in results
        ),
        plan.patient or "",
    )


def read_fingerprint(text: str | None) -> Fingerprint:
    """The fingerprint that a Task keeps. A Task that another tool wrote has none."""
    try:
        versions = loads(text or "")["versions"]
        return {source: dict(found) for source, found in versions.items()}
    except (ParseError, AttributeError, KeyError, TypeError, ValueError):
        return {}


def _label(resource: Resource, patient: str) -> str:
    # These sentences are kept on this patient's Task, which does not carry this record's labels.
    theirs = any(f"/{unversioned(r)}".endswith(f"/{patient}") for r in references_in(resource))
    labels = (label.get("code") for label in inherited_labels(resource))
    if not theirs or any(code not in _UNRESTRICTED for code in labels):
        return reference_to(resource)
    concept = resource.get("code") or resource.get("medicationCodeableConcept")
    names = [concept, *concept.get("coding", [])] if isinstance(concept, dict) else []
    name = next(filter(None, (item.get("text") or item.get("display") for item in names)), None)
    return f"{name} ({reference_to(resource)})" if name else reference_to(resource)
