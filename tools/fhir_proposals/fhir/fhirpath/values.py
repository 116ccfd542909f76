"""From items to the values that operators and functions work on, and back.

A value is None (empty), a bool, int, Decimal, str, Moment or Quantity, the dict of a complex
element, or the list of items itself when there are several.
"""

from decimal import Decimal
from typing import Any

from fhir_proposals.fhir.fhirpath.errors import FhirPathError
from fhir_proposals.fhir.fhirpath.items import Item
from fhir_proposals.fhir.fhirpath.moments import Moment, read_moment
from fhir_proposals.fhir.fhirpath.quantities import Quantity
from fhir_proposals.fhir.ucum import UCUM

MAX_INTEGER = 2**31 - 1

_TEXTS = "string code id markdown uri url canonical oid uuid base64Binary xhtml"
PRIMITIVES = {
    **dict.fromkeys(_TEXTS.split(), "String"),
    **dict.fromkeys(("integer", "positiveInt", "unsignedInt"), "Integer"),
    **dict.fromkeys(("dateTime", "instant"), "DateTime"),
    "boolean": "Boolean",
    "decimal": "Decimal",
    "date": "Date",
    "time": "Time",
}
"""The System type of each FHIR primitive."""

SYSTEM_TYPES = {f"System.{name}" for name in (*PRIMITIVES.values(), "Quantity")}

SYSTEM_TYPE_OF = {
    **PRIMITIVES,
    **dict.fromkeys(("Quantity", "Age", "Count", "Distance", "Duration"), "Quantity"),
    **{name: name.removeprefix("System.") for name in SYSTEM_TYPES},
}
"""The System type that an item of each type converts to by itself."""

_CLASSES = {"String": str, "Boolean": bool, "Integer": int}
READY = {name: _CLASSES[kind] for name, kind in SYSTEM_TYPE_OF.items() if kind in _CLASSES}
"""The types whose JSON is already their value, with its class."""

_KINDS = {str: "String", bool: "Boolean", int: "Integer", Decimal: "Decimal", Quantity: "Quantity"}
_TYPE_NAMES = {cls: f"System.{kind}" for cls, kind in _KINDS.items()}


def value_of(item: Item) -> Any:
    """The value of one item."""
    value, type_name = item[0], item[1]
    if type(value) is READY.get(type_name) or value is None:
        return value
    kind = SYSTEM_TYPE_OF.get(type_name)
    converted: Any = None
    if kind is None:
        converted = value if isinstance(value, dict) else None
    elif kind in ("Date", "DateTime", "Time") and isinstance(value, str):
        converted = read_moment(kind, value)
    elif isinstance(value, Moment | Quantity):
        converted = value
    elif kind in ("Decimal", "Integer"):
        converted = _decimal(value)
    elif kind == "Quantity" and isinstance(value, dict):
        if value.get("value") is None:
            return None
        converted = _quantity(value)
    elif kind == "String" and isinstance(value, str):
        converted = value
    if converted is None:
        raise FhirPathError(f"The value of `{item[4] or '$this'}` is not a valid {type_name}.")
    return converted


def _decimal(number: Any) -> Decimal | None:
    if isinstance(number, bool) or not isinstance(number, int | float | Decimal):
        return None
    value = Decimal(repr(number) if isinstance(number, float) else number)
    return value if value.is_finite() else None


def _quantity(element: dict[str, Any]) -> Quantity | None:
    value = _decimal(element["value"])
    unit = element.get("code") or element.get("unit") or "1"
    if value is None or not isinstance(unit, str):
        return None
    # Free text is never read as UCUM: a `unit` of "mph" is not milliphots.
    coded = "code" in element and element.get("system", UCUM) == UCUM
    return Quantity(value, unit, foreign=not coded and unit != "1")


def collapse(items: list[Item]) -> Any:
    """The value of a collection."""
    if len(items) == 1:
        return value_of(items[0])
    return items or None


def item_of(value: Any) -> Item:
    """The item for a computed value."""
    name = _TYPE_NAMES.get(type(value)) or f"System.{kind_of(value)}"
    return (value, name, None, None, None, None)


def kind_of(value: Any) -> str:
    """The name of a value's System type, or a few words for what has none."""
    if kind := _KINDS.get(type(value)):
        return kind
    if isinstance(value, Moment):
        return value.kind
    if isinstance(value, list):
        return f"{len(value)} items"
    inherited = (kind for cls, kind in _KINDS.items() if isinstance(value, cls))
    return next(inherited, "a complex element")


def is_number(value: Any) -> bool:
    """Whether a value is an Integer or a Decimal."""
    return type(value) is int or isinstance(value, Decimal)


def integer_or_empty(number: int | Decimal) -> int | None:
    """A whole number as an Integer. FHIRPath makes an overflow empty."""
    return int(number) if -MAX_INTEGER - 1 <= number <= MAX_INTEGER else None


def as_truth(value: Any, position: int | None = None) -> bool | None:
    """A value where a Boolean is needed: any single item but `false` is true."""
    if value is None or value is True or value is False:
        return value
    if isinstance(value, list):
        raise FhirPathError(f"Expected one Boolean, but found {len(value)} items.", position)
    return True
