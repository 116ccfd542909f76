"""The limits that a profile puts on a value: its length, range, precision and form."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import partial
from typing import Any

from fhir_proposals.fhir.definitions import CORE_BASE, Definitions
from fhir_proposals.fhir.fhirpath import FhirPathError, PathNode
from fhir_proposals.fhir.fhirpath.quantities import Quantity
from fhir_proposals.fhir.lookup import choice, extension_values, text
from fhir_proposals.fhir.ucum import UCUM
from fhir_proposals.fhir.validation.checks.expressions import truth
from fhir_proposals.fhir.validation.nodes import Node, root_node
from fhir_proposals.fhir.validation.run import Check, Run
from fhir_proposals.fhir.validation.schema.elements import Element
from fhir_proposals.fhir.validation.schema.subject import Subject
from fhir_proposals.fhir.validation.wording import quoted

_QUANTITIES = ("Quantity", "Duration", "Age", "Count", "Distance")
_MOMENTS = ("date", "dateTime", "instant")
_EARLIEST = "0001-01-01T00:00:00"
_CALENDAR = {"a": "year", "mo": "month"}


def checks(subject: Subject) -> Iterator[Check]:
    """The checks of a subject's limits."""
    elements = [element for element in subject.elements if not element.profile.is_base]
    if subject.is_primitive:
        elements += [e.children["value"] for e in elements if "value" in e.children]
    for element in elements:
        yield from _range_checks(element, subject.catalog.definitions)
        yield from size_checks(element.profile.label, element.definition)
        if subject.is_primitive:
            yield from _regex_checks(element, subject.type.name)


def _range_checks(element: Element, definitions: Definitions) -> Iterator[Check]:
    for bound in ("minValue", "maxValue"):
        suffix, limit = choice(element.definition, bound)
        if suffix and (suffix not in _QUANTITIES or "value" in limit):
            kind = suffix if suffix in _QUANTITIES else suffix[0].lower() + suffix[1:]
            edge = root_node(limit, kind, definitions)
            yield partial(_check_bound, element.profile.label, bound, edge)


def size_checks(label: str, definition: Mapping[str, Any]) -> Iterator[Check]:
    """The checks of the sizes that an element, or an item of a Questionnaire, allows."""
    for name, (measure, demand) in _SIZES.items():
        stated = [definition[name]] if name in definition else []
        for limit in stated or extension_values(definition, CORE_BASE + name):
            if isinstance(limit, int | Decimal):
                sentence = f"{label} {demand.format(limit)}"
                yield partial(_check_size, sentence, measure, name == "minLength", limit)


def _regex_checks(element: Element, type_name: str) -> Iterator[Check]:
    of_type = (declared for name, declared in element.types() if name == type_name)
    for holder in (element.definition, *of_type):
        for pattern in extension_values(holder, CORE_BASE + "regex"):
            yield partial(check_regex, element.profile.label, pattern)


def _length(node: Node) -> int | None:
    return None if isinstance(node.value, dict | bool) else len(str(node.value))


def _decimal_places(node: Node) -> int | None:
    number = node.value.get("value") if isinstance(node.value, dict) else node.value
    return None if number is None else len(str(number).lower().partition("e")[0].partition(".")[2])


def _bytes(node: Node) -> int | None:
    value = node.value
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
        run.report("size", node, f"{sentence}, and this has {size}.")


def check_regex(label: str, pattern: str, run: Run, node: Node) -> None:
    """Check that the whole of a primitive matches a pattern."""
    try:
        whole = f"^(?:{pattern})(?![\\s\\S])"
        if not truth(run, "toString().matches(%pattern)", node, pattern=whole):
            run.report("regex", node, f"{label} requires this to match {quoted(pattern)}.")
    except FhirPathError as error:
        run.report("regex", node, f"{quoted(pattern)} could not be applied. {error.message}")


def _check_bound(label: str, bound: str, limit: Node, run: Run, node: Node) -> None:
    is_least = bound == "minValue"
    if isinstance(node.value, dict) and "value" not in node.value:
        return
    # A duration as the limit of a date counts back, or forward, from now.
    relative = node.type in _MOMENTS and limit.type in _QUANTITIES
    edge = f"(now() {'-' if is_least else '+'} %limit)" if relative else "%limit"
    subject = "value" if isinstance(node.value, dict) and limit.type not in _QUANTITIES else "$this"
    shown = shown_limit(limit.value) + ((" ago" if is_least else " from now") if relative else "")
    try:
        breached = truth(
            run,
            f"{subject} {'<' if is_least else '>'} {edge}",
            node,
            limit=_variable(limit, relative),
        )
    except FhirPathError:
        breached = None
    if breached is None and is_least and node.type in _MOMENTS and limit.type in _MOMENTS:
        # The two differ in precision, so the value may be as early as the start of its span.
        breached = _start(node.value) < _start(limit.value)
    if breached:
        side = "at least" if is_least else "at most"
        run.report("range", node, f"{label} requires this to be {side} {shown}.")
    elif breached is None and _is_in_ucum(node.value) and _is_in_ucum(limit.value):
        run.report(
            "range",
            node,
            f"{label} limits this in {limit.value.get('code')}, another kind of unit.",
        )
    elif breached is None:
        run.report("unchecked", node, f"This cannot be compared with its limit of {shown}.")


def _start(moment: str) -> str:
    return (moment + _EARLIEST[len(moment) :])[: len(_EARLIEST)]


def _is_in_ucum(quantity: Any) -> bool:
    return text(quantity, "system") == UCUM and "code" in quantity


def shown_limit(limit: Any) -> str:
    """A primitive, or a Quantity with its unit."""
    if isinstance(limit, dict):
        return f"{limit.get('value')} {limit.get('code') or limit.get('unit', '')}".strip()
    return str(limit)


def _variable(limit: Node, relative: bool) -> Any:
    """A limit as FHIRPath needs it. Dates move by calendar years and months, not by UCUM's."""
    value = limit.value
    if relative and value.get("code") in _CALENDAR:
        return Quantity(Decimal(value["value"]), _CALENDAR[value["code"]])
    return PathNode.of(limit)
