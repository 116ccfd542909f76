"""What can be wrong with the keys of an object: one is missing, or is no element of its type."""

from collections.abc import Iterable
from typing import NamedTuple

from fhir_proposals.fhir.definitions import Child, Type
from fhir_proposals.fhir.issues import Severity
from fhir_proposals.fhir.validation.checks.slicing import Slicing
from fhir_proposals.fhir.validation.nodes import Node, at
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.schema.catalog import Catalog
from fhir_proposals.fhir.validation.schema.elements import Element
from fhir_proposals.fhir.validation.wording import listed, quoted


class Fault(NamedTuple):
    """A problem that an object has for its keys alone."""

    rule: str
    key: str | None
    message: str
    hint: str = ""
    severity: Severity | None = None


def required_slices(element: Element) -> list[Element]:
    """The slices of an element that cannot be left empty."""
    return [each for each in element.slices if each.min or required_slices(each)]


def missing(catalog: Catalog, child: Child, element: Element) -> Fault:
    """The fault of leaving out a child that a definition requires."""
    name = f"{child.name}[x]" if child.choice else child.name
    message = f"{element.profile.label} requires {name}, which is missing."
    allowed = {child.name + t[0].upper() + t[1:] for t, _ in element.types()}
    keys = [key for key in child.keys if key in allowed] or child.keys
    hint = "Add " + listed(f'"{key}"' for key in keys)
    if not child.choice and (slices := required_slices(element)):
        hint += " with the slice " + listed(map(Slicing(catalog, element).describe, slices), "and")
    return Fault("required", None, message, hint + ".")


def report_faults(run: Run, node: Node, faults: Iterable[Fault]) -> None:
    """Report the faults of a layout in one object."""
    for rule, key, message, hint, severity in faults:
        run.report(rule, node if key is None else at(node, key), message, hint, severity)


def report_unknown(run: Run, node: Node, kind: Type, keys: Iterable[str]) -> None:
    """Report keys that name no element."""
    for key in map(str, keys):
        message = f"{kind.name} has no element {quoted(key)}."
        run.report("unknown-element", at(node, key), message, _unknown_hint(run, kind, key))


def _unknown_hint(run: Run, kind: Type, key: str) -> str:
    if kind.kind == "primitive":
        return "The _ sibling of a primitive holds only its id and extension."
    if key.startswith("_") and key[1:] in kind.keys:
        return f'Only a primitive has a _ sibling. Put this inside "{key[1:]}".'
    if key == "resourceType":
        return "Only a resource has a resourceType. To point at one, use a Reference."
    close = run.suggest(key, kind.keys, cutoff=0.9)
    for child in kind.children.values():
        if child.choice and key.startswith(child.name) and not close:
            return f"The keys of {child.name}[x] are {listed(child.keys, 'and')}."
    return close or run.suggest(key, kind.keys)
