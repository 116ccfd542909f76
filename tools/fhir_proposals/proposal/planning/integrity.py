"""Check that a proposal's references and attachments hold, and that it concerns one patient."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.lookup import member, objects, text
from fhir_proposals.fhir.references import reference_to, references_in, unversioned
from fhir_proposals.proposal.model import EntryPlan, Outcome
from fhir_proposals.proposal.planning.patients import SETTING, Patients, attachment_urls
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.subjects import subject_element
from fhir_proposals.proposal.words import listing, noun


class Integrity:
    """The checks of one proposal, which is for `patient`."""

    def __init__(
        self,
        entries: Sequence[EntryPlan],
        reading: Reading,
        patients: Patients,
        patient: str | None,
    ) -> None:
        self._reading = reading
        self._patients = patients
        self._patient = patient
        self._deleted = {entry.target: entry for entry in entries if entry.method == "DELETE"}

    def checked(self, entry: EntryPlan) -> EntryPlan:
        """An entry, blocked if it strays from the patient or leaves a reference dangling."""
        entry = self._without_foreign_collisions(entry).noting(self._subject_issues(entry))
        if entry.proposed is not None and entry.outcome is not Outcome.EXISTS:
            entry = entry.noting([*self._link_issues(entry), *self._identifier_issues(entry)])
        return entry.noting(self._other_patient_issues(entry))

    def with_needs(self, entries: Sequence[EntryPlan]) -> list[EntryPlan]:
        """A delete needs the patches that remove the references to its target."""
        needs: dict[str, list[int]] = {target: [] for target in self._deleted}
        for entry in entries if needs else ():
            if entry.method == "PATCH":
                links = [*references_in(entry.before), *attachment_urls(entry.before)]
                for reference in needs.keys() & map(self._patients.plain, links):
                    needs[reference].append(entry.index)
        return [e.needing(needs[e.target]) if e.outcome is Outcome.DELETE else e for e in entries]

    def evidence_issues(self, evidence: Sequence[str]) -> Iterator[Issue]:
        """Evidence that is missing from the chart, or is another patient's, as cited or by now."""
        for reference in evidence:
            issues = [
                *self._evidence_issues(reference),
                *self._evidence_issues(unversioned(reference)),
            ]
            yield from sorted(issues, key=lambda issue: not issue.is_error)[:1]

    def _evidence_issues(self, reference: str) -> Iterator[Issue]:
        record = self._reading.records.get(reference)
        if reference in self._reading.records and record is None:
            message = f"The evidence {reference} is not in the chart."
            yield Issue("warning", "evidence-missing", message, "Bundle.meta", ("meta",))
        elif reference in self._reading.withheld:
            message = f"The server would not show the evidence {reference}."
            yield Issue("warning", "evidence-withheld", message, "Bundle.meta", ("meta",))
        elif record is not None and self._patients.belongs_elsewhere(record, self._patient):
            message = f"The evidence {reference} is from another patient's record."
            yield Issue("error", "other-patient", message, "Bundle.meta", ("meta",))

    def _subject_issues(self, entry: EntryPlan) -> Iterator[Issue]:
        thing, patients, patient = noun(entry.type), self._patients, self._patient
        rebased = entry.before if entry.outcome is Outcome.REBASE else None
        versions = [each for each in (entry.basis, entry.proposed, rebased) if each is not None]
        sides = [patients.of(version, entry) for version in versions]
        named = dict.fromkeys(subject for side in sides for subject in side)
        if strangers := [s or "someone unidentified" for s in named if not patients.is_patient(s)]:
            message = f"This {thing} is about {listing(strangers)}, not a patient in this chart."
            yield entry.issue("not-a-patient", message, hint="Refer to the patient as Patient/id.")
        elif others := [subject for subject in named if subject != patient]:
            message = f"This {thing} is about {listing(others)}, but the proposal is for {patient}."
            yield entry.issue("other-patient", message, hint="Make one proposal for each patient.")
        elif named and not all(sides):
            message = f"This would change whether the {thing} is part of the patient's record."
            yield entry.issue("other-patient", message)
        elif named or not sides:
            return
        elif hidden := [
            link for link in patients.links(versions) if link in self._reading.withheld
        ]:
            message = (
                f"This {thing} names no patient, and the server would not show {listing(hidden)},"
                " so it could be anyone's."
            )
            yield entry.issue("patient-unknown", message)
        elif subject_element(entry.type, self._reading.definitions) or entry.type == "Appointment":
            message = f"This {thing} names no patient, so it is not part of anyone's record."
            yield entry.issue("no-patient", message, "warning")

    def _other_patient_issues(self, entry: EntryPlan) -> Iterator[Issue]:
        """A patient's own record may involve another, as a subscriber or a parent does."""
        if any(issue.rule == "other-patient" for issue in entry.issues):
            return
        versions = filter(None, (entry.basis, entry.after or entry.proposed))
        tied = (other for version in versions for other in self._patients.tied_to(version))
        if others := [other for other in tied if other != self._patient]:
            message = f"This {noun(entry.type)} also involves another patient: {listing(others)}."
            yield entry.issue("mentions-patient", message, "warning")

    def _without_foreign_collisions(self, entry: EntryPlan) -> EntryPlan:
        """A create must not stand for somebody else's record, nor put that record on show."""
        if not entry.existing or entry.proposed is None or entry.type == "Patient":
            return entry
        ours = set(self._patients.of(entry.proposed))
        foreign = [reference_to(r) for r in entry.existing if set(self._patients.of(r)) != ours]
        if not foreign:
            return entry
        message = f"This collides with {listing(foreign)}, which is not this patient's."
        return replace(entry, existing=()).noting([entry.issue("other-patient", message)])

    def _link_issues(self, entry: EntryPlan) -> Iterator[Issue]:
        result, earlier = (
            entry.after or entry.proposed,
            entry.before if entry.after else entry.basis,
        )
        checks = {references_in: self._reference_issues, attachment_urls: self._attachment_issues}
        for find, check in checks.items():
            known = set(find(earlier))
            for link in find(result):
                deleter = self._deleted.get(self._patients.plain(link))
                if deleter is not None and deleter.outcome is not Outcome.ABSENT:
                    message = f"This refers to {link}, which change {deleter.index + 1} deletes."
                    yield entry.issue("refers-to-deleted", message)
                if link not in known:
                    yield from check(entry, link)

    def _identifier_issues(self, entry: EntryPlan) -> Iterator[Issue]:
        """A reference can name one patient by its URL, and another by a record number."""
        for name in SETTING:
            holder = member(entry.proposed, name)
            if (
                "identifier" in holder
                and "reference" not in holder
                and holder != member(entry.basis, name)
            ):
                message = (
                    f"Its {name} is named only by an identifier. Check that it is this patient's."
                )
                yield entry.issue("reference-unchecked", message, "warning")
        written = {
            id(after): after
            for change in entry.changes
            if "identifier" in change.names or change.names[-1] == "reference"
            for _, after in change.holders[1:]
            if "identifier" in after and "reference" in after
        }
        for reference in written.values():
            link, claimed = text(reference, "reference"), member(reference, "identifier")
            held = objects(self._reading.records.get(link), "identifier")
            values = [
                each.get("value") for each in held if each.get("system") == claimed.get("system")
            ]
            if values and "system" in claimed and claimed.get("value") not in (None, *values):
                message = f"This refers to {link} by an identifier that is not that record's."
                yield entry.issue("identifier-differs", message, hint="Check which one is meant.")

    def _attachment_issues(self, entry: EntryPlan, url: str) -> Iterator[Issue]:
        if url in self._patients.created:
            return
        if url in self._reading.records or url in self._reading.withheld or "urn:uuid:" in url:
            yield from self._reference_issues(entry, self._reading.localised(url))
        message = (
            f"The attachment is at {url}, so its content is not shown here and could change later."
            " Open it, and check that it is this patient's."
        )
        yield entry.issue("attachment-by-url", message, "warning")

    def _reference_issues(self, entry: EntryPlan, reference: str) -> Iterator[Issue]:
        if reference.startswith("#"):
            return  # Validation checks these.
        if reference in self._patients.created:
            if len(found := self._patients.created[reference].existing) > 1:
                message = f"It is unclear which of {listing(map(reference_to, found))} is meant."
                yield entry.issue("ambiguous-reference", message)
        elif "?" in reference:
            message = f"{reference} is a search, so what it refers to cannot be known beforehand."
            yield entry.issue("conditional-reference", message)
        elif reference in self._reading.withheld:
            message = (
                f"The server would not show {reference}. Check that it is the right record, and"
                " not another patient's."
            )
            yield entry.issue("reference-withheld", message, "warning")
        elif reference not in self._reading.records and "://" in reference:
            message = f"{reference} is on another server, and was not checked."
            yield entry.issue("reference-unchecked", message, "warning")
        elif (record := self._reading.records.get(reference)) is None:
            message = f"This refers to {reference}, which is not in the chart."
            yield entry.issue("reference-missing", message)
        elif record.get("resourceType") != "Patient" and self._patients.belongs_elsewhere(
            record, self._patient
        ):
            message = f"This refers to {reference}, which is not from this patient's record."
            yield entry.issue("other-patient", message)
