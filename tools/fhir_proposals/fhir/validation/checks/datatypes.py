"""The rules of particular data types, which R4 states in prose rather than as invariants."""

from binascii import a2b_base64
from collections.abc import Iterator
from functools import partial

from fhir_proposals.fhir.absence import ABSENCE, VALUE_KEYS
from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.lookup import objects, text
from fhir_proposals.fhir.validation.checks import bindings, reference_targets
from fhir_proposals.fhir.validation.checks.codings import check_coding, check_unit
from fhir_proposals.fhir.validation.checks.resolution import has_anchor
from fhir_proposals.fhir.validation.checks.urls import is_absolute
from fhir_proposals.fhir.validation.nodes import Node, at, place_of
from fhir_proposals.fhir.validation.primitives import UUID, matcher, primitive_fault
from fhir_proposals.fhir.validation.run import Check, Run
from fhir_proposals.fhir.validation.schema.elements import Element
from fhir_proposals.fhir.validation.schema.subject import Subject
from fhir_proposals.fhir.validation.wording import quoted


def checks(subject: Subject) -> Iterator[Check]:
    """The checks that a value gets for its type."""
    name = subject.type.name
    yield from bindings.conditional_checks(subject)
    if name in ("Coding", "Quantity"):
        value_sets = [binding.url for binding in bindings.in_force(subject)]
        yield partial(check_coding, value_sets=value_sets) if value_sets else check_coding
    elif name in _BY_TYPE:
        yield _BY_TYPE[name]
    elif name == "Extension" and any(e.profile.url in ABSENCE for e in subject.elements):
        yield _check_absence
    elif name in ("Narrative", "Extension") and any(map(_governs_narrative, subject.elements)):
        from fhir_proposals.fhir.validation.checks import narrative_extensions

        yield from narrative_extensions.checks(subject)
    elif name == "Reference":
        yield reference_targets.check_for(subject)
    elif subject.base_path == "Element.id" and not _is_of_element_definition(subject):
        yield _check_element_id


def _check_absence(run: Run, extension: Node) -> None:
    host = extension.parent
    if any(key in host.value for key in VALUE_KEYS.get(host.type, ())):
        run.report("absent-value", host, "This has a value, and also says that it has none.")


def _governs_narrative(element: Element) -> bool:
    """Whether a profile says more of a narrative, or this is the extension that links into one."""
    if element.is_root:
        return element.profile.url == CORE_BASE + "textLink"
    urls = (text(extension, "url") for extension in objects(element.definition, "extension"))
    return any(url.startswith(CORE_BASE + "narrative-") for url in urls)


def _is_of_element_definition(subject: Subject) -> bool:
    """A snapshot and a differential use the same ids, which have invariants of their own."""
    return any(element.definition["path"] == "ElementDefinition.id" for element in subject.elements)


def _check_element_id(run: Run, node: Node) -> None:
    _, holder = place_of(node)
    if run.scope.element_ids.setdefault(node.value, holder) != holder:
        run.report("duplicate-id", node, f"Another element also has the id {quoted(node.value)}.")


def _check_identifier(run: Run, node: Node) -> None:
    system, value = text(node.value, "system"), text(node.value, "value")
    if system and not system.startswith(("http:", "https:", "urn:", "ldap:")):
        message = f"An identifier's system is an absolute URI, which {quoted(system)} is not."
        run.report("identifier", at(node, "system"), message)
    elif system == "urn:ietf:rfc:3986" and value and not is_absolute(value):
        message = f"With the system {system}, the value must be a whole URI."
        run.report("identifier", at(node, "value"), message, "Write urn:uuid: or urn:oid: first.")
    elif system == "https://tools.ietf.org/html/rfc4122" and value and not _is_uuid(value):
        message = f"With the system {system}, the value must be a UUID."
        run.report("identifier", at(node, "value"), message, "Write it in lower case.")


def _is_uuid(value: str) -> bool:
    return bool(matcher(UUID)("urn:uuid:" + value.removeprefix("urn:uuid:")))


def _check_attachment(run: Run, node: Node) -> None:
    content, digest = _decoded(run, node, "data"), _decoded(run, node, "hash")
    size = node.value.get("size")
    if content is None:
        return
    if type(size) is int and size != len(content):
        message = f"size is {size}, but the data is {len(content)} bytes."
        run.report("attachment", at(node, "size"), message, "Count the bytes before encoding.")
    if digest is not None:
        from hashlib import sha1

        if sha1(content, usedforsecurity=False).digest() != digest:
            hint = "Give the SHA-1 of the decoded data, in base64."
            run.report("attachment", at(node, "hash"), "hash is not that of the data.", hint)


def _decoded(run: Run, node: Node, key: str) -> bytes | None:
    encoded = text(node.value, key)
    try:
        return a2b_base64(encoded, strict_mode=True) if encoded else None
    except ValueError:
        if primitive_fault("base64Binary", encoded) is None:
            message = f"{key} cannot be decoded: it has white space, or = before its end."
            run.report("attachment", at(node, key), message, "Encode it again, on one line.")
        return None


def _check_narrative(run: Run, node: Node) -> None:
    from fhir_proposals.fhir.validation.checks.xhtml import read_narrative

    narrative = read_narrative(node.value)
    for rule, message in narrative.faults:
        run.report(rule, node, message)
    run.scope.local_references.update(narrative.links)
    for name in narrative.links:
        if name not in narrative.anchors and not has_anchor(run, name):
            message = f"The narrative links to {quoted('#' + name)}, but nothing has that id."
            run.report("local-link", node, message)


_BY_TYPE: dict[str, Check] = {
    **dict.fromkeys(("Age", "Count", "Distance", "Duration"), check_unit),
    "Attachment": _check_attachment,
    "Identifier": _check_identifier,
    "xhtml": _check_narrative,
}
