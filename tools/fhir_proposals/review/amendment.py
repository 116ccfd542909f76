"""Let a reviewer change a value or drop an entry, and then decide on the new plan."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource, clone, loads, same
from fhir_proposals.fhir.lookup import at, text
from fhir_proposals.fhir.patch import diff
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.changes import QUANTITY_TYPES, Change, compare
from fhir_proposals.proposal.groups import urns_in
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.view.findings import issue_flags
from fhir_proposals.proposal.view.rows import rows_of
from fhir_proposals.proposal.view.values import Wording
from fhir_proposals.proposal.words import listing
from fhir_proposals.review.decision.authority import identified
from fhir_proposals.review.decision.preconditions import as_it_is_now
from fhir_proposals.review.decision.preparing import open_review
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.errors import Blocked
from fhir_proposals.review.host import Host, Reviewer
from fhir_proposals.review.worklist.revising import store_revision

_NUMBERS = ("decimal", "integer", "positiveInt", "unsignedInt")
_AMENDABLE = (*_NUMBERS, "date", "dateTime", "instant", "time", "string", "markdown")
_NAMING = ("Coding", "Identifier", "Reference", "Meta", "Extension")
"""A value inside these goes with a code or a record, so retyping it would only mislabel that."""

_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")


class AmendableValue(NamedTuple):
    """A dose, a date or a text that a proposal writes."""

    key: str
    """What `amend` knows it by, such as `0.dosageInstruction.0.text`."""
    entry: int
    label: str
    type: str
    """Its FHIR type."""
    value: str


def amendable_values(review: Review) -> list[AmendableValue]:
    """The values of each new record, and those in the elements that each patch changes."""
    context, found = review.plan.context, []
    wording = Wording(context)
    for entry in review.plan.entries:
        touched = {"resourceType", *(change.steps[0].key for change in entry.changes)}
        written = {key: item for key, item in (entry.proposed or {}).items() if key in touched}
        fields = compare(None, written, context.definitions)
        for field, row in zip(fields, rows_of(fields, wording), strict=True):
            pointer = [
                p for step in field.steps for p in (step.key, step.position) if p is not None
            ]
            for part, kind in _parts(field):
                key = ".".join(map(str, (entry.index, *pointer, *part)))
                unit = text(field.after, "unit") or text(field.after, "code")
                label = ", ".join(filter(None, (row.field, unit or _part_words(field, part))))
                found.append(
                    AmendableValue(key, entry.index, label, kind, str(at(field.after, *part)))
                )
    return found


def amend(
    host: Host,
    review: Review,
    reviewer: Reviewer,
    *,
    view: str,
    values: Mapping[str, str] | None = None,
    drop: Collection[int] = (),
) -> Review:
    """Store a reviewer's version of what they saw, with them as its editor, and review that.

    `values` are by the keys of `amendable_values`, as typed, and `drop` holds entries' indexes. It
    raises `Blocked`, and stores nothing, if the result could not be approved.
    """
    reviewer = identified(host, reviewer)
    if review.task is None or review.task.is_synchronous or review.stored is None:
        raise CannotRun("Only a proposal in the queue can be amended. Submit it first.")
    task = as_it_is_now(host, review, view).task
    assert task is not None
    proposal = _amended(review, values or {}, drop)
    if not same(proposal, review.proposal):
        try:
            store_revision(host, task, review.stored, proposal, editor=reviewer.reference)
        except Blocked as error:
            kept = [entry.index for entry in review.plan.entries if entry.index not in drop]
            issues = (_for_reviewer(issue, kept, host.guide) for issue in error.issues)
            raise type(error)("It could not be approved like this.", issues) from None
    return open_review(host, task.reference, since=review.stored.version)


def _for_reviewer(issue: Issue, kept: Sequence[int], guide: Guide) -> Issue:
    """Without the hint and the path, which are for an author, and numbered as it was shown."""
    said = next(issue_flags([issue._replace(hint="")], guide), None)
    in_entry = issue.pointer[:1] == ("entry",) and len(issue.pointer) > 1
    path = f"Bundle.entry[{kept[int(issue.pointer[1])]}]" if in_entry else ""
    return issue._replace(message=said.text if said else issue.message, path=path, hint="")


def _check_not_needed(entries: Sequence[EntryPlan], drop: Collection[int]) -> None:
    mentions = {entry.index: urns_in(entry) for entry in entries if entry.index not in drop}
    for index in sorted(drop):
        if users := [str(i + 1) for i, urns in mentions.items() if entries[index].full_url in urns]:
            who = (
                f"change {users[0]} depends"
                if len(users) == 1
                else f"changes {listing(users, 99)} depend"
            )
            raise CannotRun(
                f"Change {index + 1} cannot be left out by itself, because {who} on it. Keep it, "
                "or leave them out together."
            )


def _amended(review: Review, values: Mapping[str, str], drop: Collection[int]) -> Resource:
    fields = {field.key: field for field in amendable_values(review)}
    entries = review.plan.entries
    if unknown := [*(values.keys() - fields.keys()), *(set(drop) - set(range(len(entries))))]:
        raise CannotRun(f"This proposal has no value or entry {unknown[0]}.")
    if len(set(drop)) == len(entries):
        raise CannotRun("That would drop every change. Reject the proposal instead.")
    _check_not_needed(entries, drop)
    results: dict[int, Resource] = {}
    for key, typed in values.items():
        field = fields[key]
        # A browser sends every line break as CR LF.
        if typed.replace("\r\n", "\n") != field.value.replace("\r\n", "\n"):
            if field.entry not in results:
                results[field.entry] = clone(entries[field.entry].proposed)
            *pointer, last = (int(s) if s.isdecimal() else s for s in key.split(".")[1:])
            at(results[field.entry], *pointer)[last] = _parsed(field, typed)
    amended = []
    for entry in entries:
        if entry.index not in drop:
            result = results.get(entry.index)
            if result and entry.basis and entry.method == "PATCH":
                if same(result, entry.basis):
                    raise CannotRun(f"Change {entry.index + 1} would change nothing. Drop it.")
                result = diff(entry.basis, result, review.plan.context.definitions)
            amended.append({**entry.entry, "resource": result} if result else entry.entry)
    return {**review.proposal, "entry": amended}


def _parsed(field: AmendableValue, typed: str) -> Any:
    typed = typed.replace("\r\n", "\n").strip()
    if not typed:
        raise CannotRun(f"Change {field.entry + 1}: {field.label} needs a value.")
    if field.type not in _NUMBERS:
        return typed
    # "1,500" and ".5" are each misread too often to be guessed at in a dose.
    if not _NUMBER.fullmatch(typed) or len(typed) > 30:
        raise CannotRun(
            f'Change {field.entry + 1}: {field.label} is a number such as 2 or 0.5, not "{typed}".'
        )
    return loads(typed)


def _parts(field: Change) -> list[tuple[tuple[str, ...], str]]:
    """What can be retyped in one row of a view, each with its path below the row and its type."""
    step, (_, holder) = field.steps[-1], field.holders[-1]
    names_a_code = "coding" in holder or (step.key == "unit" and "code" in holder)
    if names_a_code or step.key == "id" or any(above.type in _NAMING for above in field.steps):
        return []
    if step.type in QUANTITY_TYPES:
        return [(("value",), "decimal")]
    if step.type == "Timing.repeat":
        return [(("frequency",), "positiveInt"), (("period",), "decimal")]
    return [((), step.type)] if step.type in _AMENDABLE else []


def _part_words(field: Change, part: tuple[str, ...]) -> str:
    if part == ("period",):
        return f"period in {field.after['periodUnit']}"
    return "times in each period" if part == ("frequency",) else ""
