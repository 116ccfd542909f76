"""Find an extension's definition, and check that it may be where it is."""

from collections.abc import Iterator
from typing import Any

from fhir_proposals.fhir.fhirpath import FhirPathError, PathNode
from fhir_proposals.fhir.lookup import objects, text, texts
from fhir_proposals.fhir.validation.checks.expressions import select, truth
from fhir_proposals.fhir.validation.checks.other_versions import CROSS_VERSION, check_carried
from fhir_proposals.fhir.validation.checks.urls import (
    is_absolute,
    is_canonical_resource,
    is_example,
)
from fhir_proposals.fhir.validation.nodes import Node, ancestry, at, element_name
from fhir_proposals.fhir.validation.primitives import matcher
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.schema.elements import Element, Profile
from fhir_proposals.fhir.validation.schema.subject import Subject
from fhir_proposals.fhir.validation.wording import listed, quoted

# HL7's own tools and DICOM write these, and its validator accepts them with no definition loaded.
_TOLERATED = (
    r"http://hl7\.org/fhir/(?:(?:tools|build)/StructureDefinition/.+|StructureDefinition/"
    r"(?:instance-(?:name|description)|codesystem-properties-mode"
    r"|structuredefinition-(?:expression|rdf-type|json-type|xml-type)))|https?://(?:[\w-]+\.)*nema\.org/.*"
)
# These hold a sample of some other element, with the extensions that belong there.
_SAMPLES = (
    "ElementDefinition.fixed",
    "ElementDefinition.pattern",
    "ElementDefinition.example.value",
)


def extension_definition(
    run: Run, node: Node, holder: Subject, slices: tuple[Element, ...]
) -> tuple[Element, ...]:
    """The root of an extension's definition, if it has one. `holder` is what it extends."""
    url = node.value.get("url")
    if type(url) is not str or not url:
        return ()
    profile = _pinned(run, url, slices) if slices else run.catalog.profile(url)
    if "|" in url:
        message = "The URL of an extension cannot name a version."
        run.report("extension-url", at(node, "url"), message, "Remove | and what follows it.")
    elif profile is None:
        if not is_absolute(url):
            _check_part(run, node, holder, slices)
        elif other_version := matcher(CROSS_VERSION)(url):
            check_carried(run, node, other_version[1], other_version[2])
        else:
            _report_unknown(run, node, url)
    elif profile.type != "Extension" or profile.is_base:
        run.report("extension-unknown", node, f"{url} does not define an extension.")
    else:
        if profile.is_modifier != (node.key == "modifierExtension"):
            _report_modifier(run, node, profile)
        elif url not in holder.contexts:
            _check_context(run, node, holder, profile)
        return (profile.root,)
    return ()


def _pinned(run: Run, url: str, slices: tuple[Element, ...]) -> Profile | None:
    """The definition in the version that the extension's slice names, if that is loaded."""
    for element in slices:
        for named in element.declared(("Extension",), "profile"):
            if named.startswith(f"{url}|") and (profile := run.catalog.profile(named)):
                return profile
    return run.catalog.profile(url)


def _check_part(run: Run, node: Node, holder: Subject, slices: tuple[Element, ...]) -> None:
    """A relative URL names a part of a complex extension."""
    url = node.value["url"]
    if holder.type.name != "Extension":
        message = f"The URL of an extension must be absolute, and {quoted(url)} is not."
        run.report("extension-url", at(node, "url"), message)
    elif not slices and (parts := _defined_parts(holder)):
        urls = (part.children["url"] for part in parts.slices if "url" in part.children)
        names = [text(each.definition, "fixedUri") for each in urls]
        offer = f"Its parts are {listed(names, 'and')}." if names else ""
        message = f"{parts.profile.label} has no part {quoted(url)}."
        run.report("extension-unknown", node, message, run.suggest(url, names) or offer)


def _defined_parts(extension: Subject) -> Element | None:
    """The element that lists a complex extension's parts, if its definition is loaded."""
    for element in extension.elements:
        parts, source = element.children.get("extension"), element.profile
        if parts and parts.max and source.type == "Extension" and not source.is_base:
            return parts
    return None


def _report_unknown(run: Run, node: Node, url: str) -> None:
    # An unknown modifier may change the meaning of what it is on, so no list lets one through.
    is_plain = node.key != "modifierExtension"
    is_allowed = is_plain and url.startswith(run.definitions.allowed_extensions)
    is_tolerated = is_plain and matcher(_TOLERATED)(url)
    if is_allowed or is_tolerated or (run.catalog.allow_example_urls and is_example(url)):
        message = f"The extension {quoted(url)} has no definition to check."
        run.report("unchecked", node, message, severity="information" if is_allowed else None)
        return
    message = f"The extension {quoted(url)} is not defined by anything that is loaded."
    base, _, name = url.rpartition("/")
    by_name = run.catalog.extensions_by_name
    if name in by_name:
        hint = f"Did you mean {quoted(by_name[name])}?"
    else:
        hint = run.suggest(url, run.catalog.structures_under(base), cutoff=0.97)
    run.report("extension-unknown", node, message, hint)


def _report_modifier(run: Run, node: Node, profile: Profile) -> None:
    is_modifier = node.key != "modifierExtension"
    message = f"{profile.label} is {'' if is_modifier else 'not '}a modifier."
    hint = f"Move it to {'modifierExtension' if is_modifier else 'extension'}."
    run.report("extension-modifier", node, message, hint)


def _check_context(run: Run, node: Node, holder: Subject, profile: Profile) -> None:
    host, contexts = node.parent, objects(profile.structure, "context")
    conditions = texts(profile.structure, "contextInvariant")
    if holder.base_path == "Resource.id":
        run.report("extension-context", node, "The id of a resource cannot have extensions.")
        return
    stated = [text(c, "expression") for c in contexts if c.get("type") == "element"]
    named = {_element_context(each) for each in stated if _is_in_its_profile(run, each)}
    depth = next((n for n, path in _paths(run, host) if path in named or path in _SAMPLES), None)
    try:
        if depth is None and not any(_selects(run, c, host) for c in contexts):
            allowed = listed(dict.fromkeys(text(context, "expression") for context in contexts))
            where = f"only on {allowed}" if contexts else "nowhere, since it states no context"
            run.report("extension-context", node, f"{profile.label} is allowed {where}.")
            return
        for condition in conditions:
            if not truth(run, condition, _as_focus(host), extension=PathNode.of(node)):
                message = f"{profile.label} is allowed only where this is true: {condition}"
                run.report("extension-context", node, message)
    except FhirPathError as error:
        message = f"The context of {profile.url} could not be evaluated. {error.message}"
        run.report("extension-context", node, message)
    # A subject fixes its type and its parent's, but not what is further up.
    if depth is not None and depth <= 1 and not conditions and "#" not in "".join(stated):
        holder.contexts.add(profile.url)


def _is_in_its_profile(run: Run, context: str) -> bool:
    """Whether the resource conforms to the profile of a context written as `url#path`."""
    url = context.rpartition("#")[0]
    profile, resource = run.catalog.profile(url) if url else None, run.scope.node
    if profile is None:
        return not url
    if profile.is_base or profile.type != resource.type:
        return True
    return not run.breaches(resource, profile.root)


def _element_context(context: str) -> str:
    """The path that an element context names, less any profile, slice names and `[x]`."""
    steps = context.rpartition("#")[2].split(".")
    return ".".join(step.partition(":")[0].removesuffix("[x]") for step in steps)


def _paths(run: Run, host: Node) -> Iterator[tuple[int, str]]:
    """Each path that names a node, with how far above the node it starts."""
    yield from ((0, "Element"), (0, "Any"))
    tails = [""]
    for depth, node in enumerate(ancestry(host)):
        kind = run.definitions.known_type(node.type)
        later = ("CanonicalResource", "MetadataResource") if is_canonical_resource(kind) else ()
        yield from ((depth, name + tail) for name in (*kind.lineage, *later) for tail in tails)
        if node.parent is not None:
            # Only the last step is tried by its key too, lest the paths double at each choice.
            names = {element_name(node)}
            if node is host:
                names.add(node.key.removeprefix("_"))
            tails = [f".{name}{tail}" for name in names for tail in tails]


def _selects(run: Run, context: dict[str, Any], host: Node) -> bool:
    expression = text(context, "expression")
    if context.get("type") == "extension":
        outer = [n for n in ancestry(host) if n.type == "Extension"][:2]
        urls = [text(node.value, "url") for node in outer if node is host or node is host.parent]
        return expression in (*urls[:1], "#".join(reversed(urls)))
    if context.get("type") == "fhirpath":
        selected = select(run, expression, run.scope.node)
        return any(node.value is host.value or node.extra is host.value for node in selected)
    return False


def _as_focus(host: Node) -> Node:
    """The walk makes a node of a primitive's `_` sibling, where FHIRPath has the primitive."""
    if not (host.key or "").startswith("_"):
        return host
    return at(host.parent, host.key[1:], host.index)._replace(type=host.type, extra=host.value)
