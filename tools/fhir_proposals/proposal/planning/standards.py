"""Validate what a proposal would leave in the chart."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.issues import Issue, has_errors
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import repointed
from fhir_proposals.fhir.validation import CodeVerdict, Coding, TerminologyServer
from fhir_proposals.guide.context import Context
from fhir_proposals.proposal.model import EntryPlan, Outcome
from fhir_proposals.proposal.policy.model import ProfileRule, RuleFailed
from fhir_proposals.proposal.validation import CORE, Checker
from fhir_proposals.proposal.validation.recognise import BUNDLE, profile_url
from fhir_proposals.proposal.words import noun

_INDEX = re.compile(r"\[\d+\]")
_SERVER_OWNED = (("id",), ("resourceType",), ("meta", "versionId"), ("meta", "lastUpdated"))
_NOT_KNOWN_TO_BE_WRONG = ("extension-unknown", "url-example")
"""Errors for a publisher. In a chart they mean a guide that is not loaded, or test data."""
_DEPEND_ON_THE_PLACE = ("ref-1", "extension-context")
"""A patch's value is a fragment, so these are judged in the result, where it has its place."""


def _regraded(issues: Iterable[Issue]) -> list[Issue]:
    """A proposal's issues, with harmless errors as warnings and without those judged later."""
    return [
        _as_warning(issue) if issue.pointer[:3:2] == ("entry", "resource") else issue
        for issue in issues
        if not (issue.rule in _DEPEND_ON_THE_PLACE and issue.pointer[3:4] == ("parameter",))
    ]


def _as_warning(issue: Issue) -> Issue:
    harmless = issue.rule in _NOT_KNOWN_TO_BE_WRONG and "modifierExtension" not in issue.pointer
    return issue._replace(severity="warning") if harmless else issue


@dataclass(frozen=True)
class Standards:
    """R4, the user's profiles for every result of their types, and those that policy requires."""

    context: Context
    checker: Checker
    terminology: TerminologyServer | None
    profiles: Mapping[str, Sequence[str]]
    required: Sequence[ProfileRule] = ()

    @classmethod
    def of(
        cls,
        profiles: Sequence[str],
        context: Context,
        terminology: TerminologyServer | None,
        required: Sequence[ProfileRule] = (),
    ) -> "Standards":
        """Sort profiles by type. Raises `CannotRun` for one that is not loaded."""
        checker, server = _checker_and_server(context, terminology)  # type: ignore[arg-type]
        by_type: dict[str, list[str]] = {}
        for url in checker.profile_urls(profiles):
            by_type.setdefault((context.definitions.structure(url) or {})["type"], []).append(url)
        return cls(context, checker, server, by_type, tuple(_loaded(required, context)))

    def extended(self, resources: Iterable[Resource], recheck: Iterable[str]) -> "Standards":
        """A copy that also has `resources`, and validates new records of `recheck` types again."""
        context = self.context._replace(definitions=self.context.definitions.extended(resources))
        checker = Checker(*context, self.terminology)
        profiles = {**dict.fromkeys(recheck, (CORE,)), **self.profiles}
        return replace(self, context=context, checker=checker, profiles=profiles)

    def profiles_of(self, resource: Resource) -> list[str]:
        """The profiles that a result must meet. Raises `RuleFailed`."""
        by_policy = (rule.profile for rule in self.required if rule.is_about(resource))
        return list(dict.fromkeys((*self.profiles.get(resource["resourceType"], ()), *by_policy)))

    def proposal_issues(self, bundle: Resource) -> Sequence[Issue]:
        """What is wrong with the proposal as a document, whatever the chart holds."""
        profiles = [self.context.guide.url(BUNDLE), *self.profiles.get("Bundle", ())]
        return _regraded(self.checker.check(bundle, profiles).issues)

    def issues(self, resource: Resource) -> list[Issue]:
        """A resource's errors and warnings."""
        profiles = [CORE, *self.profiles_of(resource)]
        found: Iterable[Issue] = map(_as_warning, self.checker.check(resource, profiles).issues)
        # Plain R4 only warns of a dose in a unit that is not UCUM's, and no proposal may write one.
        found = (i._replace(severity="error") if i.rule == "unit" else i for i in found)
        return [issue for issue in found if issue.severity != "information"]

    def issues_added(self, before: Resource, after: Resource) -> tuple[list[Issue], list[Issue]]:
        """The issues of `after` that `before` does not have, and those that it does."""
        found = self.issues(after)
        inherited = Counter(map(_fingerprint, self.issues(before) if found else ()))
        added: list[Issue] = []
        kept: list[Issue] = []
        for issue in found:
            inherited[_fingerprint(issue)] -= 1
            (added if inherited[_fingerprint(issue)] < 0 else kept).append(issue)
        return added, kept


class _CachingServer:
    """A review plans several times, and each plan asks about each code more than once."""

    def __init__(self, server: TerminologyServer) -> None:
        self._ask = lru_cache(maxsize=20_000)(server.validate_code)

    def validate_code(self, coding: Coding, value_set: str | None) -> CodeVerdict:
        return self._ask(coding, value_set)


@lru_cache(maxsize=8)
def _checker_and_server(
    context: Context, terminology: TerminologyServer | None
) -> tuple[Checker, TerminologyServer | None]:
    server = _CachingServer(terminology) if terminology else None
    return Checker(*context, server), server


def _loaded(rules: Sequence[ProfileRule], context: Context) -> Iterator[ProfileRule]:
    """The rules, each with its profile's URL."""
    for rule in rules:
        try:
            yield replace(rule, profile=profile_url(rule.profile, context.definitions))
        except CannotRun:
            if not rule.optional:
                raise CannotRun(
                    f"The policy rule at {rule.scope.place} requires the profile {rule.profile},"
                    " which is not loaded. Load its package with --ig."
                ) from None


def with_valid_results(entries: Sequence[EntryPlan], standards: Standards) -> list[EntryPlan]:
    """The entries, each blocked if it would make a resource invalid."""
    # With a type in place of its urn, a reference to a new resource is checked like any other.
    typed = {e.full_url: f"{e.type}/new-{e.index}" for e in entries if e.method == "POST"}
    checked = []
    for entry in entries:
        try:
            checked.append(_checked(entry, standards, typed))
        except RuleFailed as failure:
            checked.append(entry.denied_by(failure))
    return checked


def _checked(entry: EntryPlan, standards: Standards, typed: Mapping[str, str]) -> EntryPlan:
    if entry.proposed is None or entry.outcome is Outcome.UNCHANGED:
        return entry
    if entry.method == "POST":
        if not standards.profiles_of(entry.proposed):
            return entry  # Validating the proposal covered R4 and `meta.profile`.
        said = {issue.message for issue in entry.issues}
        found = standards.issues(repointed(entry.proposed, typed))
        return entry.noting(_at_entry(entry, i) for i in found if i.message not in said)

    owned = [
        c.path
        for c in entry.changes
        if c.names[:1] in _SERVER_OWNED or c.names[:2] in _SERVER_OWNED
    ]
    if owned:
        message = "Only the server may change a record's id, type, version or time of update."
        return entry.noting(entry.issue("server-owned", message, path=path) for path in owned)
    assert entry.basis is not None
    issues = _issues_caused(entry, entry.basis, repointed(entry.proposed, typed), standards)
    if entry.outcome is Outcome.REBASE and not has_errors(issues):
        assert entry.before is not None
        rebased = _issues_caused(entry, entry.before, repointed(entry.after, typed), standards)
        if errors := [issue for issue in rebased if issue.is_error]:
            message = (
                f"This {noun(entry.type)} was edited after the draft, and with that edit this"
                " change would leave it invalid."
            )
            others = tuple(issue for issue in entry.issues if issue.rule != entry.reason)
            entry = replace(entry, reason="invalid-after-rebase", issues=others)
            return entry.noting([entry.issue(entry.reason, message), *errors], Outcome.CONFLICT)
    return entry.noting(issues)


def _issues_caused(
    entry: EntryPlan, before: Resource, after: Resource, standards: Standards
) -> list[Issue]:
    """The issues that a patch adds. Faults that a record already has must not bar correcting it."""
    added, kept = standards.issues_added(before, after)
    said = {issue.message for issue in entry.issues}  # Of the patch's values, before they landed.
    caused = [_at_entry(entry, i) for i in added if i.is_error or i.message not in said]
    if faulty := [issue for issue in kept if issue.is_error]:
        faults = "a fault" if len(faulty) == 1 else f"{len(faulty)} faults"
        message = (
            f"{faulty[0].message} The record already has {faults}, not of this change's making."
        )
        caused.append(entry.issue("already-invalid", message, "information", path=faulty[0].path))
    return caused


def _fingerprint(issue: Issue) -> tuple[str, str, str]:
    return issue.rule, _INDEX.sub("", issue.path), issue.message


def _at_entry(entry: EntryPlan, issue: Issue) -> Issue:
    lead = f"This would leave the {noun(entry.type)} invalid. " if issue.is_error else ""
    located = entry.issue(issue.rule, lead + issue.message, issue.severity, issue.hint, issue.path)
    return located._replace(code=issue.code, link=issue.link)
