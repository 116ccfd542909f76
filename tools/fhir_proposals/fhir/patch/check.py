"""Check a patch against the type of its target, with no server and no data."""

from collections.abc import Callable, Iterator

from fhir_proposals.fhir.definitions import CORE_BASE, Child, Definitions
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import Resource, as_resource
from fhir_proposals.fhir.lookup import at
from fhir_proposals.fhir.opening import Packages, open_definitions
from fhir_proposals.fhir.patch.errors import PatchError, issue_at
from fhir_proposals.fhir.patch.operations import Operation, readable_operations
from fhir_proposals.fhir.patch.parts import Content, content_of
from fhir_proposals.fhir.patch.targets import target_of
from fhir_proposals.fhir.references import parse_reference
from fhir_proposals.fhir.spelling import did_you_mean

TypeOf = Callable[[str], str | None]

_MOST_CODES_LISTED = 12


def check_patch(
    target_type: str,
    parameters: Resource,
    definitions: Packages = None,
    *,
    shape: bool = True,
    type_of: TypeOf | None = None,
) -> list[Issue]:
    """Everything that makes the patch wrong for any resource of the type.

    Pointers start at the Parameters. Without `shape`, an operation with missing or surplus parts
    is passed over. `type_of` gives the type that a reference such as a `urn:uuid` points at.
    Whether a value is valid for its own type is left to the validation of the Parameters.
    """
    definitions = open_definitions(definitions)
    if target_type not in definitions.resource_types:
        hint = did_you_mean(target_type, definitions.resource_types)
        return [Issue("error", "patch-path", "R4 has no such type of resource.", hint=hint)]
    readable = as_resource(parameters) if hasattr(parameters, "model_dump") else parameters
    operations, misshapen = readable_operations(readable)
    issues = misshapen if shape else []
    last_add = {operation.name: operation.index for operation in operations}
    for operation in operations:
        try:
            contents = _contents(operation, target_type, definitions)
        except PatchError as error:
            issues += error.issues
            continue
        # A union may select any of several elements, and the value need suit only one.
        faults = [list(_faults(c, operation, last_add, definitions, type_of)) for c in contents]
        if faults and all(faults):
            issues += faults[0]
    return issues


def _contents(operation: Operation, target_type: str, definitions: Definitions) -> list[Content]:
    """The value, read for each element that it may be written to."""
    elements = target_of(operation, target_type, definitions).elements
    if operation.value is None or not elements:
        return []
    contents, errors = [], []
    for child in elements:
        try:
            contents.append(
                content_of(operation.value, child, operation.pointers["value"], definitions)
            )
        except PatchError as error:
            errors.append(error)
    if not contents:
        raise errors[0]
    return contents


def _faults(
    content: Content,
    operation: Operation,
    last_add: dict[str | None, int],
    definitions: Definitions,
    type_of: TypeOf | None,
) -> Iterator[Issue]:
    for each in content.with_nested():
        if each.nested:
            given = {inner.child.name for inner in each.nested}
            for name, child in definitions.known_type(each.type).children.items():
                if (
                    child.required
                    and name not in given
                    and last_add.get(name, 0) <= operation.index
                ):
                    message = f"`{each.child.name}` needs `{name}`, and no part gives it."
                    yield issue_at(each.pointer, "patch-value", message)
        if each.type in ("code", "Coding", "CodeableConcept"):
            yield from _unbound_code(each, definitions)
        elif each.type == "Reference" and isinstance(each.value, dict):
            yield from _wrong_target(each, definitions, type_of)


def _unbound_code(content: Content, definitions: Definitions) -> Iterator[Issue]:
    binding = content.child.element.get("binding", {})
    if binding.get("strength") != "required" or "valueSet" not in binding:
        return
    codes, value = definitions.codes(binding["valueSet"]), content.value
    if codes is None or not isinstance(value, str if content.type == "code" else dict):
        return
    if isinstance(value, str):
        if any(value in listed for listed in codes.values()):
            return
    else:
        codings = [value] if content.type == "Coding" else value.get("coding", [])
        given = codings if isinstance(codings, list) else []
        if any(str(at(each, "code")) in codes.get(str(at(each, "system")), ()) for each in given):
            return
        # An extension in place of any coding says why the value is absent.
        if not given and "extension" in value:
            return
    known = sorted(code for listed in codes.values() for code in listed)
    hint = did_you_mean(value, known) if isinstance(value, str) else ""
    if not hint and len(known) <= _MOST_CODES_LISTED:
        of_system = "" if isinstance(value, str) else f", of {' or '.join(codes)}"
        hint = f"Use one of: {', '.join(known)}{of_system}."
    message = f"`{content.child.name}` needs a code of {binding['valueSet'].partition('|')[0]}."
    yield issue_at(content.pointer, "patch-value", message, hint)._replace(code="code-invalid")


def _wrong_target(
    content: Content, definitions: Definitions, type_of: TypeOf | None
) -> Iterator[Issue]:
    allowed, reference = _targets(content.child), content.value.get("reference")
    named = content.value.get("type")
    if isinstance(reference, str):
        literal = parse_reference(reference)
        named = (literal and literal.type) or (type_of and type_of(reference)) or named
    if not allowed or "Resource" in allowed or not isinstance(named, str):
        return
    if named in definitions.resource_types and named not in allowed:
        message = f"`{content.child.name}` cannot refer to a resource of type {named}."
        yield issue_at(content.pointer, "patch-value", message, f"It takes: {', '.join(allowed)}.")


def _targets(child: Child) -> list[str]:
    references = (each for each in child.element.get("type", ()) if each["code"] == "Reference")
    profiles = (url for each in references for url in each.get("targetProfile", ()))
    return [url.removeprefix(CORE_BASE) for url in profiles]
