"""Validate one resource: choose its profiles, run the validator, add the guide's own checks."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

from fhir_proposals.fhir.collector import uncollected
from fhir_proposals.fhir.documents import Document, Source, parse
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource, as_resource
from fhir_proposals.fhir.limits import MAX_ENTRIES
from fhir_proposals.fhir.lookup import indexed, text
from fhir_proposals.fhir.opening import Packages
from fhir_proposals.fhir.validation import TerminologyServer, Validator
from fhir_proposals.fhir.validation.checks.urls import is_example
from fhir_proposals.fhir.validation.validator import profile_names
from fhir_proposals.guide import Guide
from fhir_proposals.guide.context import Context, open_context
from fhir_proposals.proposal.validation import coded_rules, recognise
from fhir_proposals.proposal.validation.explain import explained, linked
from fhir_proposals.proposal.validation.regrading import Regrading, read_regradings, regraded
from fhir_proposals.proposal.validation.verdict import Verdict

_HOLDERS = {"Bundle": "entry", "Parameters": "parameter"}


class Checker:
    """Validates many resources, keeping what it has compiled.

    Threads may share one. It can be pickled for other processes and machines, and takes its
    definitions along.

    `definitions` may be what `--ig` takes. `messages` is a file that suppresses or regrades
    messages. Extensions whose URLs begin with one of `allow_extensions` need no definition.
    """

    def __init__(
        self,
        guide: Guide | None = None,
        definitions: Packages = None,
        terminology: TerminologyServer | None = None,
        *,
        messages: Source | Sequence[Regrading] = (),
        allow_extensions: Sequence[str] = (),
    ) -> None:
        if terminology is not None and not hasattr(terminology, "validate_code"):
            raise TypeError("`terminology` is a server, such as `RemoteTerminology(url)`.")
        self.guide, self.definitions = open_context(guide, definitions)
        if allow_extensions:
            prefixes = _prefixes(allow_extensions)
            self.definitions = self.definitions.extended((), allowed_extensions=prefixes)
        self.context = Context(self.guide, self.definitions)
        self.regradings = read_regradings(messages, self.guide)
        self._terminology = terminology
        # Sample data is full of example.org, but a proposal is meant for a real chart, unless
        # the guide itself is published at such a host for a trial.
        self.validator, self._strict_validator = (
            Validator(self.definitions, terminology=terminology, allow_example_urls=allowed)
            for allowed in (True, is_example(self.guide.canonical))
        )
        self._ours = {self.guide.url(name): name for name in self.guide.profiles}

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._pickled,)

    @cached_property
    def _pickled(self) -> bytes:
        import pickle
        import zlib

        return zlib.compress(pickle.dumps((self.context, self._terminology, self.regradings)), 1)

    @uncollected
    def check(self, resource: Any, profiles: Sequence[str] = ()) -> Verdict:
        """Validate a dict or a fhir.resources model.

        `profiles` are URLs, ids or `core`. Without any, the guide's profile that fits is applied.
        Those in `meta.profile` always are. An unknown one in `profiles` raises `CannotRun`.
        """
        resource = as_resource(resource)
        chosen = self.profile_urls(profiles) if profiles else []
        if not profiles and (fitting := recognise.fitting_profile(resource, self.guide)):
            chosen = [self.guide.url(fitting)]
        applied = (*chosen, *recognise.claimed_profiles(resource, self.definitions))
        kinds = self.kinds(applied) if applied else set()
        resource_type, entries = text(resource, "resourceType"), resource.get("entry")
        if recognise.BUNDLE in kinds and isinstance(entries, list) and len(entries) > MAX_ENTRIES:
            message = f"The proposal has more than the limit of {MAX_ENTRIES:,} entries."
            issues = [Issue("fatal", "too-large", message, "Bundle", (), "Split it.", "too-costly")]
        else:
            issues = (self._strict_validator if kinds else self.validator).validate(
                resource, chosen
            )
            if kinds or resource_type in _HOLDERS:
                issues += self._coded_issues(resource, kinds)
            issues = explained(issues, resource, self.context)
        if self.definitions.missing:
            issues.append(_missing_dependencies(self.definitions.missing))
        suppressed = 0
        if self.regradings:
            found = len(issues)
            issues = regraded(issues, self.regradings, resource, self._is_ours(resource, kinds))
            suppressed = found - len(issues)
        return Verdict(
            tuple([linked(issue, self.guide) for issue in issues]),
            tuple(dict.fromkeys(applied)),
            resource_type if resource_type in self.definitions.resource_types else "",
            suppressed=suppressed,
        )

    @uncollected
    def check_text(
        self, data: bytes | str, name: str = "", profiles: Sequence[str] = ()
    ) -> Verdict:
        """Validate JSON or XML. Issues have their line, and unparsable content is invalid."""
        return self.check_document(parse(data, name, self.definitions), profiles)

    def check_document(self, document: Document, profiles: Sequence[str] = ()) -> Verdict:
        """Validate what `parse` gave."""
        resource = document.resource
        verdict = Verdict(()) if resource is None else self.check(resource, profiles)
        issues: Sequence[Issue] = verdict.issues
        if document.issues:
            # A value that XML could not read would be reported again as of the wrong JSON type.
            unread = {issue.pointer for issue in document.issues if issue.pointer}
            issues = [linked(issue, self.guide) for issue in document.issues]
            issues += (issue for issue in verdict.issues if issue.pointer not in unread)
        located = tuple(sorted(document.located(issues), key=_reading_order))
        return Verdict(
            located, verdict.profiles, verdict.resource_type, document.name, 0, verdict.suppressed
        )

    def profile_urls(self, profiles: Sequence[str]) -> list[str]:
        """The URL of each profile. Raises `CannotRun` for one that is not loaded."""
        named = (name for name in profile_names(profiles) if name != recognise.CORE)
        return [recognise.profile_url(name, self.definitions) for name in named]

    def kinds(self, urls: Sequence[str]) -> set[str]:
        """The ids of the guide's profiles that these profiles are, or derive from."""
        ancestry = recognise.ancestry(urls, self.definitions)
        return {self._ours[url] for url in ancestry if url in self._ours}

    def _is_ours(self, root: Resource, kinds: set[str]) -> Callable[[Resource], bool]:
        """A test of whether one of the guide's profiles governs a resource in `root`."""

        def test(resource: Resource) -> bool:
            if kinds and (resource is root or resource["resourceType"] == "Parameters"):
                return True
            return bool(self.kinds(recognise.claimed_profiles(resource, self.definitions)))

        return test

    def _coded_issues(self, resource: Resource, kinds: set[str]) -> Iterator[Issue]:
        resource_type = text(resource, "resourceType")
        if resource_type == "Bundle" and recognise.BUNDLE in kinds:
            yield from coded_rules.proposal_issues(resource, self.context)
        elif resource_type == "Parameters" and recognise.PATCH in kinds:
            yield from coded_rules.lone_patch_issues(resource, self.definitions)
        elif resource_type == "Parameters" and recognise.PLAN in kinds:
            yield from coded_rules.plan_issues(resource, self.guide)
        elif resource_type == "DocumentReference" and recognise.ENVELOPE in kinds:
            yield from self._envelope_issues(resource)
        elif key := _HOLDERS.get(resource_type):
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


def _prefixes(prefixes: Sequence[str]) -> list[str]:
    listed = [each.strip() for each in ([prefixes] if isinstance(prefixes, str) else prefixes)]
    for prefix in listed:
        # An empty variable in a script must not allow every extension.
        if ":" not in prefix:
            raise CannotRun(f"'{prefix}' is not the start of a URL, such as https://clinic.test/.")
    return [prefix.removesuffix("*") for prefix in listed]


def _missing_dependencies(missing: Sequence[str]) -> Issue:
    message = (
        f"What these packages define was not checked, as they are missing: {', '.join(missing)}."
    )
    hint = "Get them with `fhir-proposals install`, or give each to --ig."
    return Issue("warning", "dependency-missing", message, hint=hint, code="not-found")


@lru_cache(maxsize=4)
def _unpickled(pickled: bytes) -> Checker:
    """Cached, since an engine sends a checker with each task, and compiling anew is slow."""
    import pickle
    import zlib

    context, terminology, regradings = pickle.loads(zlib.decompress(pickled))
    return Checker(context.guide, context.definitions, terminology, messages=regradings)


def validate(
    resource: Any,
    profiles: Sequence[str] = (),
    *,
    guide: Guide | None = None,
    definitions: Packages = None,
    terminology: TerminologyServer | None = None,
) -> Verdict:
    """Validate a dict or a fhir.resources model, as `Checker.check` does.

    Packages that are given by path are loaded in each call. For many resources, keep a `Checker`.
    """
    context = open_context(guide, definitions)
    checker = Checker(*context, terminology) if terminology else _checker(context)
    return checker.check(resource, profiles)


@lru_cache(maxsize=8)
def _checker(context: Context) -> Checker:
    return Checker(*context)
