"""Check that a proposal's references hold, and that it concerns one patient."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import objects
from fhir_proposals.fhir.references import parse_relative, reference_to, references_in, unversioned
from fhir_proposals.proposal.model import EntryPlan, Outcome
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.subjects import subject_element, subjects
from fhir_proposals.proposal.words import listing, noun


@dataclass(frozen=True)
class Integrity:
    """The checks, with what they share."""

    reading: Reading
    created: Mapping[str, EntryPlan]
    """By fullUrl."""
    deleted: Mapping[str, EntryPlan]
    """By target."""

    @classmethod
    def of(cls, entries: Sequence[EntryPlan], reading: Reading) -> "Integrity":
        """The checks for one proposal."""
        created = {entry.full_url: entry for entry in entries if entry.method == "POST"}
        deleted = {entry.target: entry for entry in entries if entry.method == "DELETE"}
        return cls(reading, created, deleted)

    def patients(self, entries: Sequence[EntryPlan]) -> list[str]:
        """Every patient whose record the entries are part of."""
        named = (
            subject
            for entry in entries
            if (resource := entry.basis or entry.proposed) is not None
            for subject in self._subjects(resource, entry)
        )
        return list(filter(self._is_patient, dict.fromkeys(named)))

    def patient_behind(self, cited: Sequence[str]) -> list[str]:
        """The first patient, if any, whom these records are about."""
        records = filter(None, map(self.reading.records.get, cited))
        return [s for record in records for s in self._subjects(record) if self._is_patient(s)][:1]

    def checked(self, entry: EntryPlan, patient: str | None) -> EntryPlan:
        """An entry, blocked if it strays from `patient` or leaves a reference dangling."""
        entry = self._without_strangers(entry).noting(self._subject_issues(entry, patient))
        if entry.proposed is None or entry.outcome is Outcome.EXISTS:
            return entry
        result = references_in(entry.after or entry.proposed)
        earlier = references_in(entry.before if entry.after else entry.basis)
        known = set(earlier)
        return entry.noting([
            *(i for r in result for i in self._dangling(entry, r)),
            *(i for r in result if r not in known for i in self._new_reference(entry, r, patient)),
        ])  # fmt: skip

    def with_needs(self, entries: Sequence[EntryPlan]) -> list[EntryPlan]:
        """A delete needs the patches that remove the references to its target."""
        needs: dict[str, list[int]] = {target: [] for target in self.deleted}
        for entry in entries if self.deleted else ():
            if entry.method == "PATCH":
                for reference in {
                    self._plain(r) for r in references_in(entry.before)
                } & needs.keys():
                    needs[reference].append(entry.index)
        return [
            replace(entry, needs=tuple(needs[entry.target]))
            if entry.outcome is Outcome.DELETE and needs[entry.target]
            else entry
            for entry in entries
        ]

    def evidence_issues(self, evidence: Sequence[str], patient: str | None) -> Iterator[Issue]:
        """Evidence that is missing from the chart, or is another patient's."""
        for reference in evidence:
            record = self.reading.records.get(reference)
            if reference in self.reading.records and record is None:
                message = f"The evidence {reference} is not in the chart."
                yield Issue("warning", "evidence-missing", message, "Bundle.meta", ("meta",))
            elif reference in self.reading.withheld:
                message = f"The server would not show the evidence {reference}."
                yield Issue("warning", "evidence-withheld", message, "Bundle.meta", ("meta",))
            elif record is not None and self.belongs_elsewhere(record, patient):
                message = f"The evidence {reference} is from another patient's record."
                yield Issue("error", "other-patient", message, "Bundle.meta", ("meta",))

    def belongs_elsewhere(self, record: Resource, patient: str | None) -> bool:
        """Whether a stored record is about patients, and `patient` is not among them."""
        named = [subject for subject in self._subjects(record) if self._is_patient(subject)]
        return bool(named) and patient not in named

    def _plain(self, reference: str) -> str:
        return unversioned(self.reading.localised(reference))

    def _subjects(self, resource: Resource, entry: EntryPlan | None = None) -> list[str]:
        if resource.get("resourceType") == "Patient":
            return [(entry.target or entry.full_url) if entry else reference_to(resource)]
        named = subjects(resource, self.reading.definitions)
        for inner in objects(resource, "contained"):
            if inner.get("resourceType") == "Patient" and f"#{inner.get('id')}" in _actors(
                resource
            ):
                named.append(f"#{inner.get('id')}")
            named += [
                subject for subject in subjects(inner, self.reading.definitions) if subject != "#"
            ]
        # An Appointment can name a Patient that the proposal creates, by its urn.
        named += [a for a in _actors(resource) if a in self.created and self._is_patient(a)]
        return [self._plain(subject) for subject in named]

    def _is_patient(self, reference: str) -> bool:
        if reference in self.created:
            return self.created[reference].type == "Patient"
        return reference.startswith("Patient/") and parse_relative(reference) is not None

    def _subject_issues(self, entry: EntryPlan, patient: str | None) -> Iterator[Issue]:
        thing = noun(entry.type)
        sides = [
            self._subjects(side, entry)
            for side in (entry.basis, entry.proposed)
            if side is not None
        ]
        named = dict.fromkeys(subject for side in sides for subject in side)
        if strangers := [s or "someone unidentified" for s in named if not self._is_patient(s)]:
            message = f"This {thing} is about {listing(strangers)}, not a patient in this chart."
            yield entry.issue("not-a-patient", message, hint="Refer to the patient as Patient/id.")
        elif others := [subject for subject in named if subject != patient]:
            message = f"This {thing} is about {listing(others)}, but the proposal is for {patient}."
            yield entry.issue("other-patient", message, hint="Make one proposal for each patient.")
        elif named and not all(sides):
            message = f"This would change whether the {thing} is part of the patient's record."
            yield entry.issue("other-patient", message)
        elif (
            sides
            and not named
            and (
                subject_element(entry.type, self.reading.definitions) or entry.type == "Appointment"
            )
        ):
            message = f"This {thing} names no patient, so it is not part of anyone's record."
            yield entry.issue("no-patient", message, "warning")

    def _without_strangers(self, entry: EntryPlan) -> EntryPlan:
        """A create must not stand for somebody else's record, nor put that record on show."""
        if not entry.existing or entry.proposed is None or entry.type == "Patient":
            return entry
        ours = set(self._subjects(entry.proposed))
        foreign = [reference_to(r) for r in entry.existing if set(self._subjects(r)) != ours]
        if not foreign:
            return entry
        message = f"This collides with {listing(foreign)}, which is not this patient's."
        return replace(entry, existing=()).noting([entry.issue("other-patient", message)])

    def _dangling(self, entry: EntryPlan, reference: str) -> Iterator[Issue]:
        deleter = self.deleted.get(self._plain(reference))
        if deleter is not None and deleter.outcome is not Outcome.ABSENT:
            message = f"This refers to {reference}, which change {deleter.index + 1} deletes."
            yield entry.issue("refers-to-deleted", message)

    def _new_reference(
        self, entry: EntryPlan, reference: str, patient: str | None
    ) -> Iterator[Issue]:
        if reference.startswith("#"):
            return  # Validation checks these.
        if reference in self.created:
            if len(found := self.created[reference].existing) > 1:
                message = f"It is unclear which of {listing(map(reference_to, found))} is meant."
                yield entry.issue("ambiguous-reference", message)
        elif "?" in reference:
            message = f"{reference} is a search, so what it refers to cannot be known beforehand."
            yield entry.issue("conditional-reference", message)
        elif reference in self.reading.withheld:
            message = (
                f"The server would not show {reference}. Check that it is the right record, and"
                " not another patient's."
            )
            yield entry.issue("reference-withheld", message, "warning")
        elif reference not in self.reading.records and "://" in reference:
            message = f"{reference} is on another server, and was not checked."
            yield entry.issue("reference-unchecked", message, "warning")
        elif (record := self.reading.records.get(reference)) is None:
            message = f"This refers to {reference}, which is not in the chart."
            yield entry.issue("reference-missing", message)
        elif self.belongs_elsewhere(record, patient):
            if record.get("resourceType") != "Patient":
                message = f"This refers to {reference}, which is not from this patient's record."
                yield entry.issue("other-patient", message)
            elif not any(issue.rule == "other-patient" for issue in entry.issues):
                message = f"This mentions another patient, {reference}."
                yield entry.issue("mentions-patient", message, "warning")


def _actors(resource: Resource) -> list[str]:
    if resource.get("resourceType") != "Appointment":
        return []
    return references_in([each.get("actor") for each in objects(resource, "participant")])
