"""What a profile says of a value itself: its type, a fixed value or a pattern, and limits."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Any

from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.fhirpath import FhirPathError, Quantity
from fhir_proposals.fhir.fhirpath import Node as PathNode
from fhir_proposals.fhir.jsonio import same
from fhir_proposals.fhir.validation.bindings import is_required
from fhir_proposals.fhir.validation.elements import Element
from fhir_proposals.fhir.validation.expressions import truth
from fhir_proposals.fhir.validation.nodes import Node, at, choice, extension_values, path_of, text
from fhir_proposals.fhir.validation.run import Check, Run
from fhir_proposals.fhir.validation.wording import listed, quoted

if TYPE_CHECKING:
    from fhir_proposals.fhir.validation.shapes import Shape

_QUANTITIES = ("Quantity", "Duration", "Age", "Count", "Distance")
_MOMENTS = ("date", "dateTime", "instant")
_UCUM = "http://unitsofmeasure.org"
_MUST_HAVE_VALUE = (
    "http://hl7.org/fhir/5.0/StructureDefinition/extension-ElementDefinition.mustHaveValue"
)
_CALENDAR = {"a": "year", "mo": "month"}


def type_checks(shape: "Shape") -> Iterator[Check]:
    """The checks that a value is of a type that profiles allow, and fits a profile of that type."""
    kind, catalog = shape.type, shape.catalog
    is_choice = shape.base_path.endswith("[x]")
    for element in shape.elements:
        if element.profile.is_base:
            continue
        names = [name for name, _ in element.types()]
        profiles = catalog.type_profiles(element, kind)
        if urls := [] if profiles else element.declared(kind.lineage, "profile"):
            names = [catalog.type_of_profile(url) or url for url in urls]
        if (is_choice and names and kind.name not in names) or (
            kind.kind == "resource" and names and not set(names) & set(kind.lineage)
        ):
            yield partial(_report_type, element, names)
        elif len(profiles) > 1 or (None in profiles.values() and kind.name != "Extension"):
            yield partial(_check_profiles, profiles)


def _report_type(element: Element, names: list[str], run: Run, node: Node) -> None:
    message = f"{element.profile.label} allows only {listed(names)} here, not {node[1]}."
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


def exact_checks(shape: "Shape") -> Iterator[Check]:
    """The checks of fixed values and patterns."""
    seen: list[tuple[Any, bool]] = []
    for element in shape.elements:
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
    if not is_fixed and fits(node[0], expected):
        return
    for where, demand in _differences(node, expected, is_fixed):
        run.report("fixed" if is_fixed else "pattern", where, f"{label} {demand}")
    if is_fixed and isinstance(node[2], dict) and "extension" in node[2]:
        run.report("fixed", node, f"{label} fixes this value, so it cannot have extensions.")


def _differences(node: Node, expected: Any, is_fixed: bool) -> Iterator[tuple[Node, str]]:
    value = node[0]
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
            yield from _differences(at(node[3], node[4], index), wanted, is_fixed)
    elif not same(value, expected):
        yield node, f"requires this to be {quoted(expected)}."


def check_valueless(run: Run, sibling: Node, shape: "Shape") -> None:
    """Check a primitive that has only its `_` sibling."""
    if "extension" not in sibling[0]:
        run.report("ele-1", sibling, "This element has neither a value nor an extension.")
    elif shape.base_path == "Extension.url":
        run.report("required", sibling, "An extension must have a URL.", 'Add "url".')
    elif is_required(shape):
        run.report("binding", sibling, "This needs a code. An extension cannot stand in for one.")
    else:
        for element in shape.elements:
            inner = element.children.get("value")
            is_needed = (inner and inner.min) or any(
                extension_values(element.definition, _MUST_HAVE_VALUE)
            )
            if is_needed or expected_value(element)[0] is not None:
                message = f"{element.profile.label} requires a value, and this has only extensions."
                run.report("required", sibling, message)
                return


def limit_checks(shape: "Shape") -> Iterator[Check]:
    """The checks of length, range, precision and form."""
    elements = [element for element in shape.elements if not element.profile.is_base]
    if shape.is_primitive:
        elements += [e.children["value"] for e in elements if "value" in e.children]
    for element in elements:
        definition, label = element.definition, element.profile.label
        for bound in ("minValue", "maxValue"):
            suffix, limit = choice(definition, bound)
            if suffix and (suffix not in _QUANTITIES or "value" in limit):
                limit_type = suffix if suffix in _QUANTITIES else suffix[0].lower() + suffix[1:]
                yield partial(
                    _check_bound, label, bound, (limit, limit_type, None, None, None, None)
                )
        for name, (measure, sentence) in _SIZES.items():
            limits = [definition[name]] if name in definition else []
            for limit in limits or extension_values(definition, CORE_BASE + name):
                yield partial(
                    _check_size, f"{label} {sentence}", measure, name == "minLength", limit
                )
        holders = [definition, *(d for name, d in element.types() if name == shape.type.name)]
        for holder in holders if shape.is_primitive else ():
            for pattern in extension_values(holder, CORE_BASE + "regex"):
                yield partial(_check_regex, label, pattern)


def _length(node: Node) -> int | None:
    return None if isinstance(node[0], dict) else len(str(node[0]))


def _decimal_places(node: Node) -> int | None:
    number = node[0].get("value") if isinstance(node[0], dict) else node[0]
    return None if number is None else len(str(number).lower().partition("e")[0].partition(".")[2])


def _bytes(node: Node) -> int | None:
    value = node[0]
    data = value.get("data") if isinstance(value, dict) else value
    if isinstance(data, str):
        return len("".join(data.split()).rstrip("=")) * 3 // 4
    size = value.get("size") if isinstance(value, dict) else None
    return size if isinstance(size, int) else None


_SIZES = {
    "maxLength": (_length, "allows at most {} characters"),
    "minLength": (_length, "requires at least {} characters"),
    "maxDecimalPlaces": (_decimal_places, "allows at most {} decimal places"),
    "maxSize": (_bytes, "allows at most {} bytes"),
}


def _check_size(
    sentence: str, measure: Any, is_least: bool, limit: Any, run: Run, node: Node
) -> None:
    size = measure(node)
    if size is not None and (size < limit if is_least else size > limit):
        run.report("size", node, f"{sentence.replace('{}', str(limit))}, and this has {size}.")


def _check_regex(label: str, pattern: str, run: Run, node: Node) -> None:
    try:
        whole = f"^(?:{pattern})(?![\\s\\S])"
        if not truth(run, "toString().matches(%pattern)", node, pattern=whole):
            run.report("regex", node, f"{label} requires this to match {quoted(pattern)}.")
    except FhirPathError as error:
        run.report("regex", node, f"{quoted(pattern)} could not be applied. {error.message}")


def _check_bound(label: str, bound: str, limit: Node, run: Run, node: Node) -> None:
    is_least = bound == "minValue"
    if isinstance(node[0], dict) and "value" not in node[0]:
        return
    # A duration as the limit of a date counts back, or forward, from now.
    relative = node[1] in _MOMENTS and limit[1] in _QUANTITIES
    edge = f"(now() {'-' if is_least else '+'} %limit)" if relative else "%limit"
    subject = "value" if isinstance(node[0], dict) and limit[1] not in _QUANTITIES else "$this"
    shown = _shown_limit(limit[0]) + ((" ago" if is_least else " from now") if relative else "")
    try:
        breached = truth(
            run,
            f"{subject} {'<' if is_least else '>'} {edge}",
            node,
            limit=_variable(limit, relative),
        )
    except FhirPathError:
        breached = None
    if breached:
        side = "at least" if is_least else "at most"
        run.report("range", node, f"{label} requires this to be {side} {shown}.")
    elif breached is None and text(node[0], "system") == text(limit[0], "system") == _UCUM:
        run.report(
            "range", node, f"{label} limits this in {limit[0].get('code')}, another kind of unit."
        )
    elif breached is None:
        run.report("unchecked", node, f"This cannot be compared with its limit of {shown}.")


def _shown_limit(limit: Any) -> str:
    if isinstance(limit, dict):
        return f"{limit.get('value')} {limit.get('code') or limit.get('unit', '')}".strip()
    return str(limit)


def _variable(limit: Node, relative: bool) -> Any:
    """A limit as FHIRPath needs it. Dates move by calendar years and months, not by UCUM's."""
    value = limit[0]
    if relative and value.get("code") in _CALENDAR:
        return PathNode(
            Quantity(Decimal(value["value"]), _CALENDAR[value["code"]]), "System.Quantity"
        )
    return PathNode(*limit)
