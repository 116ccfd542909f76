"""A Questionnaire, as the checks of a response need it."""

from decimal import Decimal
from typing import Any

from fhir_proposals.fhir.fhirpath.moments import compare_moments, read_moment
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import choice, objects, text
from fhir_proposals.fhir.ucum.units import in_common_unit
from fhir_proposals.fhir.validation.nodes import Node, at
from fhir_proposals.fhir.validation.primitives import primitive_fault

_MOMENTS = {"date": "DateTime", "dateTime": "DateTime", "time": "Time"}


class FormItem:
    """One item of a Questionnaire, or the Questionnaire as a whole."""

    def __init__(self, definition: Resource) -> None:
        self.definition = definition
        self.link_id = text(definition, "linkId")
        # The abstract type `question` says nothing of an answer, so it can hold only items.
        self.is_group = definition.get("type") in ("group", "question")
        self.children = {
            text(each, "linkId"): FormItem(each) for each in objects(definition, "item")
        }
        self.link_ids: set[str] = {self.link_id}.union(
            *(child.link_ids for child in self.children.values())
        )
        """Its own, and those of all the items in it."""


def compare(type_name: str, value: Any, other: Any) -> int | None:
    """-1, 0 or 1 as an answer is below, at or above another value. None if they have no order."""
    if type_name == "Quantity":
        pair: Any = in_common_unit(value, other)
    elif not (isinstance(value, str) and isinstance(other, str)):
        pair = (value, other) if is_number(value) and is_number(other) else None
    elif type_name in _MOMENTS:
        first, second = (read_moment(_MOMENTS[type_name], each) for each in (value, other))
        return compare_moments(first, second) if first and second else None
    else:
        pair = (value, other)
    return None if pair is None else (pair[0] > pair[1]) - (pair[0] < pair[1])


def is_number(value: Any) -> bool:
    """Whether a JSON value is a finite number."""
    return type(value) is int or (isinstance(value, Decimal | float) and Decimal(value).is_finite())


def is_same(type_name: str, value: Any, other: Any) -> bool:
    """Whether two values are the same answer, whatever each is called."""
    if type_name == "Coding":
        keys = ["system", "code"] if text(value, "code") else ["system", "code", "display"]
    elif type_name == "Reference":
        keys = ["reference"] if text(value, "reference") else ["reference", "identifier"]
    elif type_name == "boolean":
        return value is other
    else:
        return compare(type_name, value, other) == 0
    return isinstance(other, dict) and all(value.get(key) == other.get(key) for key in keys)


def value_of(answer: Node) -> Node | None:
    """The value of an answer, unless it has none or one that is reported as malformed."""
    node = at(answer, "value" + choice(answer.value, "value")[0])
    if not node.type:
        return None
    is_primitive = node.type[0].islower()
    if primitive_fault(node.type, node.value) if is_primitive else not isinstance(node.value, dict):
        return None
    return node
