"""Validate one resource: choose its profiles, run the validator, add the guide's own checks."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from fhir_proposals.fhir.collector import uncollected
from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.documents import Document, parse
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource, as_resource
from fhir_proposals.fhir.limits import MAX_ENTRIES
from fhir_proposals.fhir.lookup import indexed, text
from fhir_proposals.fhir.validation import TerminologyServer, Validator
from fhir_proposals.fhir.validation.checks.urls import is_example
from fhir_proposals.guide import Guide, bundled
from fhir_proposals.proposal.validation import coded_rules, recognise
from fhir_proposals.proposal.validation.explain import explained, linked
from fhir_proposals.proposal.validation.verdict import Verdict

CORE = "core"
"""In a list of profiles: do not guess which of the guide's profiles fits."""


class Checker:
    """Validates many resources, keeping what it has compiled. Threads may share one."""

    def __init__(
        self,
        guide: Guide | None = None,
        definitions: Definitions | None = None,
        terminology: TerminologyServer | None = None,
    ) -> None:
        self.guide = guide or bundled()
        self.definitions = definitions or self.guide.definitions
        if not self.definitions.resource("StructureDefinition", self.guide.url(recognise.BUNDLE)):
            self.definitions = self.definitions.extended(self.guide.resources)
        # Sample data is full of example.org, but a proposal is meant for a real chart, unless
        # the guide itself is published at such a host for a trial.
        self.validator, self._strict_validator = (
            Validator(self.definitions, terminology=terminology, allow_example_urls=allowed)
            for allowed in (True, is_example(self.guide.canonical))
        )
        self._ours = {self.guide.url(name): name for name in self.guide.profiles}

    @uncollected
    def check(self, resource: Any, profiles: Sequence[str] = ()) -> Verdict:
        """Validate a dict or a fhir.resources model.

        `profiles` are URLs, ids or `core`. Without any, the guide's profile that fits is applied.
        Those in `meta.profile` always are. An unknown one in `profiles` raises `CannotRun`.
        """
        resource = as_resource(resource)
        chosen = self.profile_urls(profiles)
        if not profiles and (fitting := recognise.fitting_profile(resource, self.guide)):
            chosen = [self.guide.url(fitting)]
        applied = (*chosen, *recognise.claimed_profiles(resource, self.definitions))
        kinds = self.kinds(applied)
        entries = resource.get("entry")
        if recognise.BUNDLE in kinds and isinstance(entries, list) and len(entries) > MAX_ENTRIES:
            message = f"The proposal has more than the limit of {MAX_ENTRIES:,} entries."
            issues = [Issue("fatal", "too-large", message, "Bundle", (), "Split it.", "too-costly")]
        else:
            issues = (self._strict_validator if kinds else self.validator).validate(
                resource, chosen
            )
            issues += self._coded_issues(resource, kinds)
            issues = explained(issues, resource, self.guide, self.definitions)
        resource_type = text(resource, "resourceType")
        return Verdict(
            tuple(linked(issue, self.guide) for issue in issues),
            tuple(dict.fromkeys(applied)),
            resource_type if resource_type in self.definitions.resource_types else "",
        )

    @uncollected
    def check_text(
        self, data: bytes | str, name: str = "", profiles: Sequence[str] = ()
    ) -> Verdict:
        """Validate JSON or XML. Issues have their line, and unparsable content is invalid."""
        return self.check_document(parse(data, name, self.definitions), profiles)

    def check_document(self, document: Document, profiles: Sequence[str] = ()) -> Verdict:
        """Validate what `parse` gave."""
        verdict = Verdict(())
        if document.resource is not None:
            verdict = self.check(document.resource, profiles)
        # A value that XML could not read would be reported again as being of the wrong JSON type.
        unread = {issue.pointer for issue in document.issues if issue.pointer}
        issues = [linked(issue, self.guide) for issue in document.issues]
        issues += (issue for issue in verdict.issues if issue.pointer not in unread)
        located = sorted(document.located(issues), key=_reading_order)
        return verdict._replace(issues=tuple(located), name=document.name)

    def profile_urls(self, profiles: Sequence[str]) -> list[str]:
        """The URL of each profile. Raises `CannotRun` for one that is not loaded."""
        names = [profiles] if isinstance(profiles, str) else profiles
        return [recognise.profile_url(name, self.definitions) for name in names if name != CORE]

    def kinds(self, urls: Sequence[str]) -> set[str]:
        """The ids of the guide's profiles that these profiles are, or derive from."""
        ancestry = recognise.ancestry(urls, self.definitions)
        return {self._ours[url] for url in ancestry if url in self._ours}

    def _coded_issues(self, resource: Resource, kinds: set[str]) -> Iterator[Issue]:
        resource_type = text(resource, "resourceType")
        if resource_type == "Bundle" and recognise.BUNDLE in kinds:
            yield from coded_rules.proposal_issues(resource, self.guide, self.definitions)
        elif resource_type == "Parameters" and recognise.PATCH in kinds:
            yield from coded_rules.lone_patch_issues(resource, self.definitions)
        elif resource_type == "DocumentReference" and recognise.ENVELOPE in kinds:
            yield from self._envelope_issues(resource)
        elif key := {"Bundle": "entry", "Parameters": "parameter"}.get(resource_type):
            for index, holder in indexed(resource, key):
                if isinstance(nested := holder.get("resource"), dict):
                    claimed = self.kinds(recognise.claimed_profiles(nested, self.definitions))
                    path = f"{resource_type}.{key}[{index}].resource"
                    for issue in self._coded_issues(nested, claimed):
                        yield coded_rules.inside(issue, path, (key, index, "resource"))

    def _envelope_issues(self, envelope: Resource) -> Iterator[Issue]:
        data = coded_rules.enveloped_bytes(envelope)
        if data is None:
            return
        document = parse(data)
        if document.positions is not None:
            faults = ["It is XML, and an envelope holds JSON."]
        elif document.resource and document.resource["resourceType"] != "Bundle":
            faults = ["It is not a Bundle."]
        else:
            inner = self.check_document(document, [recognise.BUNDLE]).issues
            faults = [
                f"{i.rule} at {i.path or 'its start'}: {i.message}" for i in inner if i.is_error
            ]
            yield from (
                i._replace(path="DocumentReference", pointer=(), line=0, column=0)
                for i in inner
                if i.severity == "information"
            )
        for fault in faults:
            message = f"The envelope does not hold a valid proposal. {fault}"
            pointer = coded_rules.ENVELOPE_DATA
            yield coded_rules.broken(
                self.guide, "cpe-content", "DocumentReference", pointer, message
            )


def _reading_order(issue: Issue) -> tuple[bool, int, int]:
    return issue.severity == "information", issue.line, issue.column


def validate(
    resource: Any,
    profiles: Sequence[str] = (),
    *,
    definitions: Definitions | None = None,
    terminology: TerminologyServer | None = None,
) -> Verdict:
    """Validate a dict or a fhir.resources model, as `Checker.check` does."""
    checker = Checker(None, definitions, terminology) if terminology else _checker(definitions)
    return checker.check(resource, profiles)


@lru_cache(maxsize=8)
def _checker(definitions: Definitions | None) -> Checker:
    return Checker(None, definitions)
