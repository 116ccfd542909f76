"""What changed between two versions, as lines that are safe for a terminal."""

from fhir_proposals.fhir.jsonio import Resource, same
from fhir_proposals.proposal.changes import compare, content
from fhir_proposals.proposal.metadata import objects, text_of
from fhir_proposals.proposal.view.terminal import row_line
from fhir_proposals.proposal.view.values import quoted, rows_of, safe


def describe_changes(before: Resource, after: Resource) -> list[str]:
    """A line for each field that differs between two versions of any resource."""
    return _lines(content(before), content(after), str(before.get("resourceType")))


def describe_revision(old: Resource, new: Resource) -> list[str]:
    """What a revision changed in a proposal, entry by entry. No lines means no difference."""
    earlier = list(enumerate(objects(old, "entry")))
    later = objects(new, "entry")
    partners: dict[int, tuple[int, Resource]] = {}
    # An entry is known by its fullUrl. A proposal drafted afresh has new ones, so then by its URL.
    for key in (_full_url, _address):
        taken = {was for was, _ in partners.values()}
        waiting: dict[str, list[tuple[int, Resource]]] = {}
        for was, entry in reversed(earlier):
            if was not in taken:
                waiting.setdefault(key(entry), []).append((was, entry))
        for now, entry in enumerate(later):
            if now not in partners and waiting.get(key(entry)):
                partners[now] = waiting[key(entry)].pop()

    lines = describe_changes(*({**bundle, "entry": None} for bundle in (old, new)))
    lines = ["The proposal itself changed:", *(f"  {line}" for line in lines)] if lines else []
    for now, entry in enumerate(later):
        if now not in partners:
            lines.append(f"Change {now + 1} is new: {_called(entry)}")
            continue
        was, before = partners[now]
        if not same(before, entry):
            lines.append(f"Change {now + 1} was revised: {_called(entry)}")
            lines += (f"  {line}" for line in _lines(before, entry, "Bundle.entry"))
        elif was != now:
            lines.append(f"Change {now + 1} was change {was + 1}.")
    kept = {was for was, _ in partners.values()}
    return lines + [f"Dropped: {_called(entry)}" for was, entry in earlier if was not in kept]


def _lines(before: Resource, after: Resource, type_name: str) -> list[str]:
    return [row_line(row) for row in rows_of(compare(before, after, type_name), lambda _: "")]


def _full_url(entry: Resource) -> str:
    return str(entry.get("fullUrl"))


def _address(entry: Resource) -> str:
    request = entry["request"] if isinstance(entry.get("request"), dict) else {}
    return f"{request.get('method')} {request.get('url')}"


def _called(entry: Resource) -> str:
    intent = text_of(entry, "entry-intent")
    return f"{safe(_address(entry))} {quoted(intent) if intent else ''}".strip()
