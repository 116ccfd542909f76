"""The grounds of a proposal: its evidence, and what the searches that policy watches find."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from fhir_proposals.fhir.jsonio import Resource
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
from fhir_proposals.proposal.planning.patients import Patients
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.words import noun
from fhir_proposals.review.charts import REFUSALS
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.elements import inherited_labels
from fhir_proposals.review.records.fingerprints import EVIDENCE, Fingerprint

_UNRESTRICTED = ("U", "L", "N", "HTEST")
"""The security labels that ask for no more care than any chart gets."""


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
        return {
            source: {reference: version_of(item) for reference, item in resources.items()}
            for source, resources in self.found.items()
        }

    def as_cited(self) -> Fingerprint:
        """What the author relied on: the same, with evidence at any version that they named."""
        now = self.fingerprint()
        cited = {name: self.cited.get(name, version) for name, version in now[EVIDENCE].items()}
        return {**now, EVIDENCE: cited}

    def versions(self) -> list[str]:
        """Each record found, with its version. The hash of a view covers these."""
        found = (item for resources in self.found.values() for item in resources.items())
        return sorted({versioned(name, version_of(resource)) for name, resource in found})

    def moved_since(self, earlier: Fingerprint) -> tuple[str, ...]:
        """A sentence for each thing that is new, changed or gone."""
        sentences = []
        for source, now in self.found.items():
            then = earlier.get(source)
            if then is None:  # Policy did not watch this then.
                continue
            why = self.reasons[source].rstrip(". ")
            for reference in sorted({*then, *now}):
                if reference in self.withheld and source == EVIDENCE:
                    continue
                if reference not in now:
                    gone = "is not in the chart" if source == EVIDENCE else "no longer applies"
                    sentences.append(f"{why}: {reference} {gone}.")
                elif then.get(reference) != (version := version_of(now[reference])):
                    what = f"is now at version {version}" if reference in then else "is new"
                    sentences.append(f"{why}: {_label(now[reference], self.patient)} {what}.")
        return tuple(sentences)


def read_grounds(host: Host, plan: Plan, chart: Chart, searches: Iterable[str]) -> Grounds:
    """Read the evidence, policy's watched searches, and those that other hosts have listed.

    The proposal's own targets are left out: the drift classifier judges those.
    """
    targets = {entry.target for entry in plan.entries}
    cited = {}
    for uri in plan.metadata.evidence:
        if (reference := host.local(uri)) and reference not in targets:
            cited[reference] = split_version(uri)[1]
    reasons = {watch.search: watch.reason for watch in plan.watches}
    for search in searches:
        reasons.setdefault(search, f"A watched {noun(search.partition('?')[0])} changed.")
    reading = Reading(chart, host.definitions)
    reading.read(cited)
    results = reading.search(reasons, optional=True)
    found = {EVIDENCE: {name: item for name in cited if (item := reading.records.get(name))}}
    own = {watch.search for watch in plan.watches if not watch.borrowed}
    patients = Patients((), reading)
    for search, resources in results.items():
        if search not in own:
            # An author can put any search on its Task, and read what this token found.
            resources = [r for r in resources if not patients.belongs_elsewhere(r, plan.patient)]
        found[search] = {reference_to(r): r for r in resources if reference_to(r) not in targets}
    return Grounds(
        found,
        {**reasons, EVIDENCE: "The evidence changed"},
        {reference: version for reference, version in cited.items() if version},
        frozenset(reading.withheld),
        tuple(
            f"The server would not let this be checked, so look for yourself: {reason}"
            for search, reason in reasons.items()
            if search not in results
        ),
        plan.patient or "",
    )


def earlier_evidence(
    host: Host, plan: Plan, chart: Chart, now: Grounds, then: Fingerprint
) -> dict[str, Resource]:
    """By its URI, the evidence that names no version and has changed, as it was `then`."""
    found, versions = now.fingerprint()[EVIDENCE], then.get(EVIDENCE, {})
    moved = {
        uri: versioned(name, versions[name])
        for uri in plan.metadata.evidence
        if (name := host.local(uri) or "") in found and name not in now.cited
        if versions.get(name, found[name]) != found[name]
    }
    reading = Reading(chart, host.definitions)
    with suppress(*REFUSALS):  # A server need not keep history. The notice then stands alone.
        reading.read(moved.values())
    patients = Patients((), reading)
    return {
        uri: record
        for uri, name in moved.items()
        if (record := reading.records.get(name))
        and not patients.belongs_elsewhere(record, plan.patient)
    }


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
