"""What changed between two versions, as lines that are safe for a terminal."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.jsonio import Resource, same
from fhir_proposals.fhir.lookup import member, objects, text
from fhir_proposals.fhir.patch import apply_patch
from fhir_proposals.guide.context import Context
from fhir_proposals.proposal.changes import compare, content
from fhir_proposals.proposal.metadata import other_extensions, read_metadata, text_of
from fhir_proposals.proposal.view.model import Row
from fhir_proposals.proposal.view.quoting import quoted, safe
from fhir_proposals.proposal.view.rows import operation_rows, rows_of, shown
from fhir_proposals.proposal.view.terminal import row_line
from fhir_proposals.proposal.view.values import Wording

_GENERATED = ("proposal-summary", "entry-intent")
"""These follow from the changes, so listing them would say each change again."""
_NAMED = (
    "proposal-reason",
    "proposal-author",
    "proposal-evidence",
    "proposal-replaces",
    "entry-group",
)


def describe_revision(
    old: Resource, new: Resource, context: Context, pinned: Mapping[int, Resource] | None = None
) -> list[str]:
    """What a revision changed in a proposal, entry by entry, apart from its summaries.

    Given the `pinned` record that an entry of `new` patches, its patch is told by its result.
    """
    earlier, later = objects(old, "entry"), objects(new, "entry")
    partners = _partners(earlier, later)
    lines = _section("The proposal itself changed:", _heading_rows(old, new, context))
    for now, entry in enumerate(later):
        if now not in partners:
            lines.append(f"Change {now + 1} is new: {_called(entry, context)}")
            continue
        if partners[now] != now:
            lines.append(f"Change {now + 1} was change {partners[now] + 1}.")
        rows = _entry_rows(earlier[partners[now]], entry, (pinned or {}).get(now), context)
        lines += _section(f"Change {now + 1} was revised: {_called(entry, context)}", rows)
    kept = set(partners.values())
    return lines + [
        f"Dropped: {_called(e, context)}" for was, e in enumerate(earlier) if was not in kept
    ]


def _partners(earlier: Sequence[Resource], later: Sequence[Resource]) -> dict[int, int]:
    """An entry is known by its fullUrl. A proposal drafted afresh has new ones, so then by URL."""
    partners: dict[int, int] = {}
    keys: list[Callable[[Resource], str]] = [lambda entry: str(entry.get("fullUrl")), _address]
    for key in keys:
        taken = set(partners.values())
        waiting: dict[str, list[int]] = {}
        for was in reversed(range(len(earlier))):
            if was not in taken:
                waiting.setdefault(key(earlier[was]), []).append(was)
        for now, entry in enumerate(later):
            if now not in partners and waiting.get(key(entry)):
                partners[now] = waiting[key(entry)].pop()
    return partners


def _section(heading: str, rows: Sequence[Row]) -> list[str]:
    return [heading, *(f"  {row_line(row)}" for row in rows)] if rows else []


def _heading_rows(old: Resource, new: Resource, context: Context) -> list[Row]:
    was, now = read_metadata(old, context.guide), read_metadata(new, context.guide)
    rests = (
        {**content({**bundle, "meta": _unnamed(bundle.get("meta"), context)}), "entry": None}
        for bundle in (_without_derived_identifier(side, context) for side in (old, new))
    )
    return [
        *_named_row("Reason", [was.reason], [now.reason]),
        *_named_row("Author", [was.author], [now.author]),
        *_named_row("Evidence", was.evidence, now.evidence),
        *_named_row("Replaces", was.replaces, now.replaces),
        *_rows(next(rests), next(rests), "Bundle", context),
    ]


def _without_derived_identifier(bundle: Resource, context: Context) -> Resource:
    """One that `submit` or the builder made up may differ in every revision, and says nothing."""
    derived = text(bundle, "identifier", "system") == context.guide.identifier_system("proposal")
    return {key: value for key, value in bundle.items() if key != "identifier" or not derived}


def _entry_rows(
    old: Resource, new: Resource, pinned: Resource | None, context: Context
) -> list[Row]:
    groups = ([text_of(entry, "entry-group", context.guide)] for entry in (old, new))
    rows = list(_named_row("Group", *groups))
    was, now = _unnamed(old, context), _unnamed(new, context)
    before, after = was.get("resource"), now.get("resource")
    if isinstance(before, dict) and isinstance(after, dict):
        del was["resource"], now["resource"]
        is_patch = after.get("resourceType") == "Parameters"
        same_start = is_patch and old.get("request") == new.get("request")
        effects = _effect_changes(before, after, pinned, context) if same_start and pinned else []
        operations = effects or (_operation_changes(before, after, context) if is_patch else [])
        rows += operations or _rows(before, after, "", context)
    return [*rows, *_rows(was, now, "Bundle.entry", context)]


def _effect_changes(old: Resource, new: Resource, pinned: Resource, context: Context) -> list[Row]:
    """How the results of two patches differ, if both apply."""
    try:
        was, now = (apply_patch(pinned, patch, context.definitions) for patch in (old, new))
    except Error:
        return []
    return _rows(was, now, "", context)


def _operation_changes(old: Resource, new: Resource, context: Context) -> list[Row]:
    """New values where the operations are otherwise the same, and else both patches whole."""
    if same(old, new):
        return []
    was, now = (operation_rows(patch, Wording(context)) for patch in (old, new))
    if [row.field for row in was] != [row.field for row in now]:
        return [*(r._replace(kind="remove") for r in was), *(r._replace(kind="add") for r in now)]
    pairs = zip(was, now, strict=True)
    return [Row("change", b.field, a.after, b.after) for a, b in pairs if a != b]


def _named_row(field: str, old: Sequence[str], new: Sequence[str]) -> Iterator[Row]:
    before, after = (", ".join(map(quoted, filter(None, texts))) for texts in (old, new))
    if before != after:
        yield Row(
            "change" if before and after else "add" if after else "remove", field, before, after
        )


def _unnamed(holder: Any, context: Context) -> Resource:
    """A copy of an element without the extensions that are described by name, or not at all."""
    others = other_extensions(holder, (*_GENERATED, *_NAMED), context.guide)
    rest = {k: v for k, v in holder.items() if k != "extension"} if isinstance(holder, dict) else {}
    return {**rest, "extension": others} if others else rest


def _rows(before: Resource, after: Resource, type_name: str, context: Context) -> list[Row]:
    return shown(rows_of(compare(before, after, context.definitions, type_name), Wording(context)))


def _address(entry: Resource) -> str:
    request = member(entry, "request")
    return f"{request.get('method')} {request.get('url')}"


def _called(entry: Resource, context: Context) -> str:
    intent = text_of(entry, "entry-intent", context.guide)
    return quoted(intent) if intent else safe(_address(entry))
