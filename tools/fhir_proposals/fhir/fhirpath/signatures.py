"""The function table: what each function takes and gives, and which module implements it.

The parser checks calls against it and the static checker types them, so that a module of
`functions` is imported only once an expression uses one of its functions.
"""

from typing import NamedTuple

# What an input or a parameter may be. Each other entry names the System types that it accepts.
ITEMS = "items"
"""Any collection."""
EACH = "each"
"""An expression that is evaluated for each item of the input, as `$this`."""
TYPE = "type"
"""The name of a type."""
ONE = "one"
"""A single item of any type."""
NUMBER = "Integer Decimal"
MEASURE = "Integer Decimal Quantity"
PRECISE = "Integer Decimal Quantity Date DateTime Time"

# What a result may be, besides one item of a named System type.
SOME = "some"
"""Some items of the input."""
ONE_OF = "one of"
"""One item of the input."""
OTHER = "other"
"""The static checker has a rule for this function."""


class Signature(NamedTuple):
    """One row of the table."""

    module: str
    input: str
    parameters: tuple[str, ...]
    required: int
    result: str


def _rows(
    module: str, names: str, takes: str, result: str, *parameters: str, optional: int = 0
) -> dict[str, Signature]:
    signature = Signature(module, takes, parameters, len(parameters) - optional, result)
    return dict.fromkeys(names.split(), signature)


_CONVERTIBLE = ("Boolean", "Integer", "Decimal", "String", "Date", "DateTime", "Time")

SIGNATURES: dict[str, Signature] = {
    **_rows("existence", "empty isDistinct not", ITEMS, "Boolean"),
    **_rows("existence", "allTrue anyTrue allFalse anyFalse", ITEMS, "Boolean"),
    **_rows("existence", "exists", ITEMS, "Boolean", EACH, optional=1),
    **_rows("existence", "all", ITEMS, "Boolean", EACH),
    **_rows("existence", "subsetOf supersetOf", ITEMS, "Boolean", ITEMS),
    **_rows("existence", "count", ITEMS, "Integer"),
    **_rows("selection", "where", ITEMS, SOME, EACH),
    **_rows("selection", "select repeat", ITEMS, OTHER, EACH),
    **_rows("selection", "distinct tail", ITEMS, SOME),
    **_rows("selection", "single first last", ITEMS, ONE_OF),
    **_rows("selection", "[]", ITEMS, ONE_OF, "Integer"),
    **_rows("selection", "skip take", ITEMS, SOME, "Integer"),
    **_rows("selection", "intersect exclude", ITEMS, SOME, ITEMS),
    **_rows("selection", "union combine", ITEMS, OTHER, ITEMS),
    **_rows("selection", "iif", ITEMS, OTHER, ITEMS, ITEMS, ITEMS, optional=1),
    **_rows("selection", "aggregate", ITEMS, OTHER, EACH, ITEMS, optional=1),
    **_rows("selection", "sort", ITEMS, SOME, *[EACH] * 8, optional=8),
    **_rows("selection", "trace", ITEMS, SOME, "String", EACH, optional=1),
    **_rows("tree", "children descendants type", ITEMS, OTHER),
    **_rows("tree", "ofType as", ITEMS, OTHER, TYPE),
    **_rows("tree", "is", ITEMS, "Boolean", TYPE),
    **_rows("tree", "extension", ITEMS, OTHER, "String"),
    **_rows("tree", "hasExtension", ITEMS, "Boolean", "String"),
    **_rows("tree", "hasValue", ITEMS, "Boolean"),
    **_rows("tree", "getValue", ITEMS, OTHER),
    **_rows("outside", "resolve", ITEMS, OTHER),
    **_rows("outside", "htmlChecks", ITEMS, "Boolean"),
    **_rows("outside", "memberOf conformsTo", ITEMS, "Boolean", "String"),
    **_rows("outside", "now", ITEMS, "DateTime"),
    **_rows("outside", "today", ITEMS, "Date"),
    **_rows("outside", "timeOfDay", ITEMS, "Time"),
    **_rows("strings", "startsWith endsWith contains", "String", "Boolean", "String"),
    **_rows("strings", "matches matchesFull", "String", "Boolean", "String"),
    **_rows("strings", "indexOf", "String", "Integer", "String"),
    **_rows("strings", "length", "String", "Integer"),
    **_rows("strings", "substring", "String", "String", "Integer", "Integer", optional=1),
    **_rows("strings", "upper lower trim", "String", "String"),
    **_rows("strings", "replace replaceMatches", "String", "String", "String", "String"),
    **_rows("strings", "toChars", "String", OTHER),
    **_rows("strings", "split", "String", OTHER, "String"),
    **_rows("strings", "join", ITEMS, "String", "String", optional=1),
    **_rows("encodings", "encode decode escape unescape", "String", "String", "String"),
    **_rows("numbers", "abs", MEASURE, OTHER),
    **_rows("numbers", "ceiling floor truncate", NUMBER, "Integer"),
    **_rows("numbers", "exp ln sqrt", NUMBER, "Decimal"),
    **_rows("numbers", "log", NUMBER, "Decimal", NUMBER),
    **_rows("numbers", "power", NUMBER, OTHER, NUMBER),
    **_rows("numbers", "round", NUMBER, "Decimal", "Integer", optional=1),
    **_rows("numbers", "comparable", "Quantity", "Boolean", "Quantity"),
    **_rows("boundaries", "lowBoundary highBoundary", PRECISE, OTHER, "Integer", optional=1),
    **_rows("boundaries", "precision", PRECISE, "Integer"),
    **{f"to{name}": Signature("conversion", ONE, (), 0, name) for name in _CONVERTIBLE},
    **{
        f"convertsTo{name}": Signature("conversion", ONE, (), 0, "Boolean") for name in _CONVERTIBLE
    },
    **_rows("conversion", "toQuantity", ONE, "Quantity", "String", optional=1),
    **_rows("conversion", "convertsToQuantity", ONE, "Boolean", "String", optional=1),
}

CLOCK = frozenset({"now", "today", "timeOfDay"})
"""The functions whose result depends on when they are called."""
