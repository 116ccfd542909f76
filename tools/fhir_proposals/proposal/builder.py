"""Build a proposal in code, with its pins, fullUrls, identifiers and intents made for you."""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource, as_resource, clone, dumps, loads
from fhir_proposals.fhir.lookup import at, member, objects
from fhir_proposals.fhir.opening import Packages
from fhir_proposals.fhir.patch import PatchError, apply_patch, diff
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.fhir.versions import etag, security_labels, version_of
from fhir_proposals.guide import Guide
from fhir_proposals.guide.context import open_context
from fhir_proposals.guide.labels import AI_ASSERTED
from fhir_proposals.proposal.changes import SERVER_SET, compare, content
from fhir_proposals.proposal.chart import is_local
from fhir_proposals.proposal.metadata import extension
from fhir_proposals.proposal.model import EntryPlan, Outcome
from fhir_proposals.proposal.narrative import false_statement, may_be_outdated
from fhir_proposals.proposal.planning.standards import Standards
from fhir_proposals.proposal.view.summaries import drafted_line, joined, ranked


class BuildError(Refused):
    """What was asked for would not be a valid proposal. `issues` has the validator's findings."""

    def __init__(self, message: str, issues: Sequence[Issue] = ()) -> None:
        details = (f"{issue.path}: {issue.message} {issue.hint}".rstrip() for issue in issues)
        super().__init__("\n".join((message, *details)))
        self.issues = tuple(issues)


class NoDifference(BuildError):
    """An update would leave its record as it is."""


class Builder:
    """Collects creates, updates and deletes. Resources are dicts or fhir.resources models.

    `author`, `evidence` and `replaces` are references, or stored resources. The summary and each
    intent are generated unless given. `ai` says that AI took part, and labels the
    proposal and what it creates. With a `seed` the uuids repeat, so give each distinct proposal
    its own: a create whose identifier is already in the chart counts as done.
    """

    def __init__(
        self,
        *,
        author: Any = None,
        reason: str | None = None,
        evidence: Iterable[Any] = (),
        replaces: Any = None,
        summary: str | None = None,
        ai: bool = False,
        seed: str | int | None = None,
        identifier: Resource | None = None,
        definitions: Packages = None,
        guide: Guide | None = None,
    ) -> None:
        self.context = open_context(guide, definitions)
        self._guide, self._definitions = self.context
        evidence = [evidence] if isinstance(evidence, str | dict) else evidence
        self._about = [
            *([extension("proposal-reason", self._guide, valueString=reason)] if reason else []),
            *(
                extension(f"proposal-{name}", self._guide, valueUri=_reference(target))
                for name, targets in (
                    ("author", [author]),
                    ("evidence", evidence),
                    ("replaces", replaces if isinstance(replaces, list) else [replaces]),
                )
                for target in targets
                if target is not None
            ),
        ]
        self._summary = summary
        self._ai = ai
        self._id = uuid.uuid4() if seed is None else uuid.uuid5(uuid.NAMESPACE_OID, str(seed))
        system = self._guide.identifier_system("proposal")
        self._identifier = {"system": system, "value": str(self._id), **(identifier or {})}
        self._reserved = 0
        self._entries: list[Resource] = []
        self._sketches: list[EntryPlan] = []
        self._lines: list[str] = []
        self._targets: set[str] = set()
        self._group: str | None = None

    def reserve(self) -> str:
        """A `urn:uuid` by which to refer to a resource that is created later, as its `full_url`."""
        self._reserved += 1
        return uuid.uuid5(self._id, f"reserved {self._reserved}").urn

    def create(
        self,
        resource: Any,
        *,
        intent: str | None = None,
        group: str | None = None,
        full_url: str | None = None,
        if_none_exist: str | None = None,
    ) -> str:
        """Add a new resource. Returns the `urn:uuid` by which other entries can refer to it.

        `if_none_exist` is `identifier=system|value`, for an identifier of the resource's own.
        """
        created = content(_exact(resource))
        labels = security_labels(created)
        if self._ai and not any(AI_ASSERTED.items() <= label.items() for label in labels):
            created["meta"] = {**member(created, "meta"), "security": [*labels, AI_ASSERTED]}
        type_name = str(created.get("resourceType"))
        if type_name not in self._definitions.resource_types:
            raise BuildError(f"'{type_name}' is not a resource type of FHIR R4.")
        request = {"method": "POST", "url": type_name}
        system, value = self._guide.identifier_system("proposal-entry"), self._next_uuid()
        slot = self._definitions.known_type(type_name).children.get("identifier")
        # A copy of an earlier proposal's resource must not pass for that resource.
        others = [i for i in objects(created, "identifier") if i.get("system") != system]
        searchable = "identifier" in self._definitions.search_parameters(type_name)
        if if_none_exist:
            request["ifNoneExist"] = if_none_exist
        elif slot and searchable and isinstance(created.get("identifier", []), list):
            ours = {"system": system, "value": value}
            created["identifier"] = [*others, ours] if slot.repeats else ours
            request["ifNoneExist"] = f"identifier={system}|{value}"
        return self._add(request, created, None, created, intent, group, full_url)

    def update(
        self, before: Any, after: Any, *, intent: str | None = None, group: str | None = None
    ) -> None:
        """Change a stored resource from `before`, as it was read, to `after`."""
        old, new = _exact(before), _exact(after)
        target = self._pinned("PATCH", old)["url"]
        if reference_to({"id": old.get("id"), **new}) != target:
            raise BuildError(f"An update cannot turn {target} into {reference_to(new)}.")
        # What the server sets is not the caller's to change, and no `meta` means the same `meta`.
        new |= {"id": old.get("id"), "meta": _merged_meta(old, new)}
        try:
            patch = diff(old, new, self._definitions)
            if "parameter" in patch:
                return self.patch(old, patch, intent=intent, group=group)
        except PatchError:
            if faults := self._faults(old, new):
                raise BuildError(f"The edited {target} is not valid.", faults) from None
            raise
        raise NoDifference(
            f"Nothing differs between the two versions of {target}. Was `before` edited in"
            " place? Edit a deep copy."
        )

    def patch(
        self, before: Any, parameters: Any, *, intent: str | None = None, group: str | None = None
    ) -> None:
        """Apply a FHIRPath Patch of your own to a stored resource, as it was read."""
        old, patch = _exact(before), _exact(parameters)
        request = self._pinned("PATCH", old)
        new = apply_patch(old, patch, self._definitions)
        changes = compare(old, new, self._definitions) if "text" in new else ()
        if false_statement(changes, new) or may_be_outdated(changes, new):
            without = {key: value for key, value in new.items() if key != "text"}
            patch["parameter"] += diff(new, without, self._definitions)["parameter"]
            new = without
        self._add(request, patch, old, new, intent, group)

    def delete(self, before: Any, *, intent: str | None = None, group: str | None = None) -> None:
        """Delete a stored resource, as it was read."""
        old = _exact(before)
        self._add(self._pinned("DELETE", old), None, old, None, intent, group)

    @contextmanager
    def group(self, name: str) -> Iterator[None]:
        """Entries added in this block are approved together or not at all."""
        if self._group is not None:
            raise BuildError("Groups do not nest: an entry is in one group.")
        self._group = name
        try:
            yield
        finally:
            self._group = None

    def build(self) -> Resource:
        """The proposal, validated against the guide. Planning checks it against a chart."""
        if not self._entries:
            raise BuildError("A proposal needs at least one create, update or delete.")
        generated = joined(ranked(self._sketches, self._lines))
        summary = extension("proposal-summary", self._guide, valueString=self._summary or generated)
        bundle: Resource = clone({
            "resourceType": "Bundle",
            "meta": {
                "extension": [summary, *self._about],
                **({"security": [AI_ASSERTED]} if self._ai else {}),
            },
            "identifier": self._identifier,
            "type": "transaction",
            "entry": self._entries,
        })  # fmt: skip
        issues = Standards.of((), self.context, None).proposal_issues(bundle)
        if errors := [issue for issue in issues if issue.is_error]:
            faulty = {at(list(issue.pointer), 1) for issue in errors}
            for old, new in ((s.pinned, s.proposed) for s in self._sketches if s.index in faulty):
                if old and new and (faults := self._faults(old, new)):
                    raise BuildError(f"The edited {reference_to(old)} is not valid.", faults)
            raise BuildError("The proposal would not be valid.", errors)
        return bundle

    def _faults(self, old: Resource, new: Resource) -> list[Issue]:
        """An edit's errors at their place in the resource, since its author never saw the patch."""
        added, _ = Standards.of((), self.context, None).issues_added(old, new)
        return [issue for issue in added if issue.is_error]

    def _next_uuid(self) -> str:
        return str(uuid.uuid5(self._id, str(len(self._entries))))

    def _pinned(self, method: str, before: Resource) -> Resource:
        target, version = reference_to(before), version_of(before)
        if "id" not in before or not version or not is_local(target, self._definitions):
            raise BuildError(
                f"This {before.get('resourceType')} needs an id and a meta.versionId, to pin the"
                " version that you read. Pass it as the server gave it."
            )
        if target in self._targets:
            raise BuildError(f"{target} is already in this proposal. Make all its changes at once.")
        return {"method": method, "url": target, "ifMatch": etag(version)}

    def _add(
        self,
        request: Resource,
        body: Resource | None,
        before: Resource | None,
        after: Resource | None,
        intent: str | None,
        group: str | None,
        full_url: str | None = None,
    ) -> str:
        sketch = EntryPlan(
            len(self._entries),
            {},
            Outcome.UPDATE,
            request["method"],
            request["url"].partition("/")[0],
            pinned=before,
            proposed=after,
            changes=compare(before, after, self._definitions) if before and after else (),
        )
        line = drafted_line(sketch)
        extensions = [extension("entry-intent", self._guide, valueString=intent or line)]
        if name := group or self._group:
            extensions.append(extension("entry-group", self._guide, valueString=name))
        full_url = full_url or f"urn:uuid:{self._next_uuid()}"
        resource = {} if body is None else {"resource": body}
        self._entries.append(
            {"extension": extensions, "fullUrl": full_url, **resource, "request": request}
        )
        self._sketches.append(sketch)
        self._lines.append(line)
        if before is not None:
            self._targets.add(request["url"])
        return full_url


def _exact(resource: Any) -> Resource:
    """Our own copy, with a caller's floats as the decimals that they print as."""
    copy: Resource = loads(dumps(as_resource(resource)))
    return copy


def _merged_meta(old: Resource, new: Resource) -> Resource:
    authored: Resource = content(new if "meta" in new else old).get("meta", {})
    return {key: value for key, value in old["meta"].items() if key in SERVER_SET} | authored


def _reference(target: Any) -> str:
    return target if isinstance(target, str) else reference_to(as_resource(target))
