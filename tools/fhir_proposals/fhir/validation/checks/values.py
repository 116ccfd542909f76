"""What a profile says of a value itself: its type, and a fixed value or a pattern."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from fhir_proposals.fhir.jsonio import same
from fhir_proposals.fhir.lookup import choice, extension_values, objects, text
from fhir_proposals.fhir.validation.checks.bindings import is_required
from fhir_proposals.fhir.validation.checks.other_versions import CROSS_VERSION
from fhir_proposals.fhir.validation.nodes import Node, at, path_of
from fhir_proposals.fhir.validation.primitives import matcher
from fhir_proposals.fhir.validation.run import Check, Run
from fhir_proposals.fhir.validation.schema.elements import Element
from fhir_proposals.fhir.validation.schema.subject import Subject
from fhir_proposals.fhir.validation.wording import listed, quoted

_FROM_R5 = "http://hl7.org/fhir/5.0/StructureDefinition/extension-ElementDefinition."


def type_checks(subject: Subject) -> Iterator[Check]:
    """The checks that a value is of a type that profiles allow, and fits a profile of that type."""
    kind, catalog = subject.type, subject.catalog
    is_choice = subject.base_path.endswith("[x]")
    for element in subject.elements:
        if element.profile.is_base:
            continue
        if element.is_root and (strays := catalog.definitions.strays(element.profile.structure)):
            yield partial(_report_strays, element, strays)
        names = [name for name, _ in element.types()]
        profiles = catalog.type_profiles(element, kind)
        if not profiles and (urls := element.declared(kind.lineage, "profile")):
            # Each profile is for another type, so those are the types that are allowed.
            names = [catalog.type_of_profile(url) or url for url in urls]
        is_other_choice = is_choice and kind.name not in names
        is_other_resource = kind.kind == "resource" and set(names).isdisjoint(kind.lineage)
        if names and (is_other_choice or is_other_resource):
            yield partial(_report_type, element, names)
        elif len(profiles) > 1 or (None in profiles.values() and kind.name != "Extension"):
            yield partial(_check_profiles, profiles)


def _report_strays(root: Element, strays: Sequence[str], run: Run, node: Node) -> None:
    message = f"{root.profile.label} constrains {listed(map(quoted, strays), 'and')}, "
    message += "which its base does not have. That was left out."
    run.report("unchecked", node, message, "Correct the path in the profile.")


def _report_type(element: Element, names: list[str], run: Run, node: Node) -> None:
    message = f"{element.profile.label} allows only {listed(names)} here, not {node.type}."
    run.report("type", node, message)


def _check_profiles(profiles: Mapping[str, Element | None], run: Run, node: Node) -> None:
    if cause := misfit(run, node, profiles):
        run.report("profile", node, f"This must conform to {listed(profiles)}. {cause}")


def misfit(run: Run, node: Node, profiles: Mapping[str, Element | None]) -> str:
    """Why a value fits none of some profiles, told of the one that it comes nearest to."""
    failures = []
    for root in filter(None, profiles.values()):
        if not (breaches := run.breaches(node, root)):
            return ""
        failures.append(breaches)
    if unknown := [url for url, root in profiles.items() if root is None]:
        return f"{listed(unknown, 'and')} is not loaded."
    nearest = min(failures, key=len)[0]
    where = "" if nearest.path == path_of(node) else f"At {nearest.path}: "
    return f"{where}{nearest.message}"


def expected_value(element: Element) -> tuple[Any, bool]:
    """An element's fixed value or pattern, or None, and whether it is fixed."""
    _, fixed = choice(element.definition, "fixed")
    return (choice(element.definition, "pattern")[1], False) if fixed is None else (fixed, True)


def exact_checks(subject: Subject) -> Iterator[Check]:
    """The checks of fixed values and patterns."""
    seen: list[tuple[Any, bool]] = []
    for element in subject.elements:
        expected, is_fixed = expected_value(element)
        if expected is not None and (expected, is_fixed) not in seen:
            seen.append((expected, is_fixed))
            yield partial(_check_exact, element.profile.label, expected, is_fixed)


def fits(value: Any, pattern: Any) -> bool:
    """Whether a value has all that a pattern has."""
    if isinstance(pattern, dict):
        return isinstance(value, dict) and all(
            key in value and fits(value[key], wanted) for key, wanted in pattern.items()
        )
    if isinstance(pattern, list):
        return isinstance(value, list) and all(
            any(fits(item, wanted) for item in value) for wanted in pattern
        )
    return same(value, pattern)


def _check_exact(label: str, expected: Any, is_fixed: bool, run: Run, node: Node) -> None:
    if not is_fixed and fits(node.value, expected):
        return
    for where, demand in _differences(node, expected, is_fixed):
        run.report("fixed" if is_fixed else "pattern", where, f"{label} {demand}")
    if is_fixed and isinstance(node.extra, dict) and "extension" in node.extra:
        run.report("fixed", node, f"{label} fixes this value, so it cannot have extensions.")


def _differences(node: Node, expected: Any, is_fixed: bool) -> Iterator[tuple[Node, str]]:
    value = node.value
    if isinstance(expected, dict) and isinstance(value, dict):
        for key, wanted in expected.items():
            if key in value:
                yield from _differences(at(node, key), wanted, is_fixed)
            else:
                yield node, f"requires {key} to be {quoted(wanted)}, but it is missing."
        for key in value if is_fixed else ():
            if key not in expected and key != "id":
                yield at(node, str(key)), f"fixes the whole value, which has no {quoted(key)}."
    elif isinstance(expected, list) and isinstance(value, list) and not is_fixed:
        for wanted in expected:
            if not fits(value, [wanted]):
                yield node, f"requires an item that has {quoted(wanted)}."
    elif isinstance(expected, list) and isinstance(value, list) and len(value) == len(expected):
        for index, wanted in enumerate(expected):
            yield from _differences(at(node.parent, node.key, index), wanted, is_fixed)
    elif not same(value, expected):
        yield node, f"requires this to be {quoted(expected)}."


def check_valueless(run: Run, sibling: Node, subject: Subject) -> None:
    """Check a primitive that has only its `_` sibling."""
    urls = {text(extension, "url") for extension in objects(sibling.value, "extension")}
    if "extension" not in sibling.value:
        run.report("ele-1", sibling, "This element has neither a value nor an extension.")
    elif subject.base_path == "Extension.url":
        run.report("required", sibling, "An extension must have a URL.", 'Add "url".')
    elif is_required(subject):
        # A code of another release, which R4's list lacks, can be carried in no other way.
        is_carried = any(matcher(CROSS_VERSION)(url) for url in urls)
        message = "This needs a code. An extension cannot stand in for one."
        run.report("binding", sibling, message, severity="warning" if is_carried else None)
    elif needing := next((e for e in subject.elements if _needs_value(e, urls)), None):
        message = f"{needing.profile.label} requires a value, and this has only extensions."
        run.report("required", sibling, message)
    elif any(expected_value(element)[0] is not None for element in subject.elements):
        # HL7's validator compares a pattern only with a value that is there.
        run.report("pattern", sibling, "This has no value to fit its pattern.", severity="warning")


def _needs_value(element: Element, extension_urls: set[str]) -> bool:
    inner = element.children.get("value")
    alternatives = extension_values(element.definition, _FROM_R5 + "valueAlternatives")
    return bool(
        (inner and inner.min)
        or any(extension_values(element.definition, _FROM_R5 + "mustHaveValue"))
        or (alternatives and extension_urls.isdisjoint(alternatives))
        or expected_value(element)[1]
    )
