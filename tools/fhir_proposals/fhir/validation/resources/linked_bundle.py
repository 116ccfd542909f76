"""A document or a message is one whole: its first entry leads to the rest."""

from collections.abc import Iterator

from fhir_proposals.fhir.lookup import text
from fhir_proposals.fhir.validation.checks.resolution import entries_at, url_in_bundle
from fhir_proposals.fhir.validation.checks.urls import (
    is_absolute,
    is_canonical_resource,
    is_restful,
)
from fhir_proposals.fhir.validation.nodes import Node, at, each, nested
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.wording import quoted

# What a document must hold itself, rather than point at.
_OF_COMPOSITION = ("subject", "author", "encounter", "custodian", "attester.party", "event.detail")
_OF_SECTION = ("author", "focus", "entry")


def check_linked(run: Run, bundle: Node, kind: str) -> None:
    """Check that the entries of a document or a message hang together."""
    entries = [entry for entry in each(bundle, "entry") if at(entry, "resource").type != "Resource"]
    if not entries:
        return
    essential = {id(node.value) for node in _essential(at(entries[0], "resource"))}
    named = {_name(entry) for entry in entries}
    neighbours: dict[int, list[int]] = {entry.index: [] for entry in entries}
    for entry in entries:
        for node, url in _links(run, at(entry, "resource")):
            targets = _targets(run, bundle, entry, url)
            for target in targets:
                neighbours[entry.index].append(target.index)
                neighbours.setdefault(target.index, []).append(entry.index)
            if not targets and node.type == "Reference":
                _report_missing(run, node, url, id(node.value) in essential, named)
    styles = _stylesheets(run, bundle, named) if kind == "document" else set()
    waiting = [entries[0].index, *(entry.index for entry in entries if _name(entry) in styles)]
    while waiting:
        waiting += neighbours.pop(waiting.pop(), ())
    for entry in entries:
        if entry.index in neighbours:
            message = f"No chain of references joins this entry to the first of the {kind}."
            run.report(
                "bundle-orphan", entry, message, severity=None if kind == "document" else "warning"
            )


def _name(entry: Node) -> str:
    return f"{text(entry.value, 'resource', 'resourceType')}/{text(entry.value, 'resource', 'id')}"


def _essential(first: Node) -> Iterator[Node]:
    if first.type == "MessageHeader":
        yield from each(first, "focus")
    elif first.type == "Composition":
        for path in _OF_COMPOSITION:
            yield from each(first, *path.split("."))
        for section in nested(first, "section"):
            for key in _OF_SECTION:
                yield from each(section, key)


def _links(run: Run, node: Node) -> Iterator[tuple[Node, str]]:
    """Each Reference and URI below a node that may name another entry."""
    kind = run.definitions.type(node.type)
    if kind is None or kind.name == "Bundle":
        return
    if kind.name == "Reference" and (url := text(node.value, "reference")) and url[0] != "#":
        yield node, url
    for key, value in node.value.items():
        if key in kind.keys and kind.keys[key][1] in ("uri", "url") and key != "system":
            urls = value if isinstance(value, list) else [value]
            yield from ((at(node, key), url) for url in urls if isinstance(url, str))
        elif key in kind.keys:
            for child in each(node, key):
                yield from _links(run, child)


def _targets(run: Run, bundle: Node, entry: Node, url: str) -> list[Node]:
    """Here a relative reference resolves only from a RESTful fullUrl, as R4 says."""
    full_url = text(entry.value, "fullUrl")
    if not is_absolute(url) and not is_restful(run, full_url):
        return []
    return entries_at(run, bundle, url_in_bundle(url.partition("#")[0], full_url))


def _report_missing(run: Run, node: Node, url: str, is_essential: bool, named: set[str]) -> None:
    parts = url.split("/")
    if "/".join(parts[:2]) in named:
        message = "An entry has this type and id, but the fullUrls do not lead from here to it."
        hint = "Refer to it by its fullUrl, or give both entries fullUrls with one base."
        run.report("bundle-reference", node, message, hint)
        return
    kind = run.definitions.type(parts[-2]) if len(parts) > 2 else None
    # A definition such as a Questionnaire is published apart, and need not travel with its use.
    if is_essential and not (kind and is_canonical_resource(kind)):
        run.report("bundle-reference", node, "The Bundle must hold the resource that this names.")


def _stylesheets(run: Run, bundle: Node, named: set[str]) -> set[str]:
    urls = set()
    for link in each(bundle, "link"):
        if link.value.get("relation") == "stylesheet" and (url := text(link.value, "url")):
            urls.add(url)
            if not is_absolute(url) and url not in named:
                run.report("bundle-link", link, f"The Bundle has no stylesheet {quoted(url)}.")
    return urls
