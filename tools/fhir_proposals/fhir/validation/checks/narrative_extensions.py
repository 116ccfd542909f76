"""The extensions that say more of a narrative: its sources, its languages and its links to data."""

from collections.abc import Iterator
from functools import partial
from xml.etree import ElementTree

from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.issues import Severity
from fhir_proposals.fhir.lookup import extension_values, text
from fhir_proposals.fhir.validation.checks.resolution import (
    anchors_in,
    entries_at,
    has_anchor,
    surroundings,
    url_in_bundle,
)
from fhir_proposals.fhir.validation.checks.xhtml import read_narrative
from fhir_proposals.fhir.validation.nodes import Node
from fhir_proposals.fhir.validation.run import Check, Run
from fhir_proposals.fhir.validation.schema.subject import Subject
from fhir_proposals.fhir.validation.wording import quoted

_SOURCES = frozenset({"generated", "boilerplate", "original"})
_DIV = "{http://www.w3.org/1999/xhtml}div"
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def checks(subject: Subject) -> Iterator[Check]:
    """The checks of a Narrative that a profile controls, or of a `textLink` extension."""
    if subject.type.name == "Extension":
        yield _check_link
    for element in subject.elements:
        label, definition = element.profile.label, element.definition
        for level in extension_values(definition, CORE_BASE + "narrative-source-control"):
            yield partial(_check_sources, label, "error" if level == "error" else "warning")
        for demand in extension_values(definition, CORE_BASE + "narrative-language-control"):
            yield partial(_check_languages, label, demand)


def _parsed(narrative: Node) -> ElementTree.Element | None:
    """The `div`, unless it has faults, which are reported already."""
    div = text(narrative.value, "div")
    return None if read_narrative(div).faults else ElementTree.fromstring(div)


def _check_sources(label: str, severity: Severity, run: Run, node: Node) -> None:
    if (div := _parsed(node)) is None:
        return
    unmarked = [part for part in div if _SOURCES.isdisjoint(part.get("class", "").split())]
    texts = [div.text, *(part.tail for part in div), *(t for p in unmarked for t in p.itertext())]
    if "".join(filter(None, texts)).strip():
        message = f"{label} requires each part of the narrative to name its source."
        hint = 'Give it the class "generated", "boilerplate" or "original".'
        run.report("narrative-control", node, message, hint, severity)


def _check_languages(label: str, demand: str, run: Run, node: Node) -> None:
    if (div := _parsed(node)) is None:
        return
    present = {part.get(_LANG) for part in div if part.tag == _DIV} - {None}
    wanted = text(run.scope.node.value, "language") if demand == "_resource" else demand
    if demand in ("_yes", "_no"):
        if bool(present) != (demand == "_yes"):
            verb = "forbids" if present else "requires"
            run.report("narrative-control", node, f"{label} {verb} a section for each language.")
    elif wanted and wanted not in present:
        message = f"{label} requires a section in the language {quoted(wanted)}."
        run.report("narrative-control", node, message, severity=None if present else "warning")


def _check_link(run: Run, node: Node) -> None:
    anchors = read_narrative(text(node.parent and node.parent.value, "div")).anchors
    for name in extension_values(node.value, "htmlid"):
        if isinstance(name, str) and name not in anchors:
            run.report("local-link", node, f"Nothing in the narrative has the id {quoted(name)}.")
    for url in map(str, extension_values(node.value, "data")):
        if not url.startswith("#"):
            _check_link_to_entry(run, node, url)
        elif not has_anchor(run, url[1:]):
            run.report(
                "local-link", node, f"Nothing in this resource has the id {quoted(url[1:])}."
            )


def _check_link_to_entry(run: Run, node: Node, url: str) -> None:
    _, entry, bundle = surroundings(run)
    if entry is None or bundle is None:
        run.report("unchecked", node, f"The link to {quoted(url)} was not followed.")
        return
    address, _, name = url.partition("#")
    targets = entries_at(run, bundle, url_in_bundle(address, text(entry.value, "fullUrl")))
    if not any(not name or name in run.table(anchors_in, target) for target in targets):
        run.report("local-link", node, f"Nothing in the Bundle is at {quoted(url)}.")
