"""Read the text of a search. What the store cannot do is refused, never ignored."""

import re
import unicodedata
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.memory.messages import UnsupportedSearch
from fhir_proposals.fhir.memory.spans import PREFIXES, TimeSpan, span_of
from fhir_proposals.fhir.memory.terms import KINDS

DEFAULT_PAGE = 50
MAX_PAGE = 1000

# These change how a result is written, not what it holds.
_PRESENTATION = ("_format", "_pretty", "_total", "_totalMethod")
# R4 gives these an expression, but means a match by sound or by rules that it does not state.
_INEXACT = ("phonetic",)


class SearchCriterion(NamedTuple):
    """One `name=value` of a search. It holds either `terms` to look up or a `test` of each term."""

    parameter: Resource
    terms: frozenset[Hashable] = frozenset()
    test: Callable[[Any], bool] | None = None
    negated: bool = False
    within: tuple[TimeSpan, ...] = ()
    """Where a date must start to pass the test, if that is known."""


class Link(NamedTuple):
    """An `_include` or `_revinclude`: follow `parameter` of resources of type `source`."""

    source: str
    parameter: Resource
    target: str


@dataclass
class Query:
    """A search of one type."""

    type: str
    criteria: list[SearchCriterion] = field(default_factory=list)
    order: list[tuple[Resource, bool]] = field(default_factory=list)
    """Each parameter to sort by, and whether it is descending."""
    includes: list[Link] = field(default_factory=list)
    reverse_includes: list[Link] = field(default_factory=list)
    count: int = DEFAULT_PAGE
    offset: int = 0


@lru_cache(maxsize=256)
def supported_parameters(resource_type: str, definitions: Definitions) -> dict[str, Resource]:
    """The search parameters of a type that the store can evaluate, by code."""
    return {
        code: parameter
        for code, parameter in definitions.search_parameters(resource_type).items()
        if parameter["type"] in KINDS and parameter.get("expression") and code not in _INEXACT
    }


def pairs_in(text: str) -> list[tuple[str, str]]:
    """The names and values of a query string, less those that only concern presentation."""
    try:
        pairs = parse_qsl(text, keep_blank_values=True, errors="strict")
    except UnicodeDecodeError:
        raise UnsupportedSearch("The search is not percent-encoded UTF-8.") from None
    return [(name, value) for name, value in pairs if name not in _PRESENTATION]


def whole_number(name: str, value: str) -> int:
    """The value of `_count` or `_offset`."""
    if not re.fullmatch(r"[0-9]{1,9}", value):
        raise UnsupportedSearch(f"{name} must be a whole number.")
    return int(value)


@lru_cache(maxsize=256)
def parse_query(resource_type: str, text: str, definitions: Definitions, base: str = "") -> Query:
    """Read a query string. A reference that starts with `base` is one to this store.

    A plan tries one search on many records, so the result is shared, and must not be changed.
    """
    query = Query(resource_type)
    pairs = pairs_in(text)
    for name, value in pairs:
        if name == "_count":
            query.count = whole_number(name, value)
        elif name == "_offset":
            query.offset = whole_number(name, value)
        elif name == "_sort":
            for code in value.split(","):
                parameter = _parameter(resource_type, code.removeprefix("-"), definitions)
                query.order.append((parameter, code.startswith("-")))
        elif name == "_include":
            query.includes.append(_link(value, definitions))
        elif name == "_revinclude":
            query.reverse_includes.append(_link(value, definitions))
        elif name != "_summary" or value not in ("count", "false"):
            code, _, modifier = name.partition(":")
            parameter = _parameter(resource_type, code, definitions)
            query.criteria.append(_criterion(parameter, modifier, value, definitions, base))
    if ("_summary", "count") in pairs:
        query.count = 0
    return query


def _parameter(resource_type: str, code: str, definitions: Definitions) -> Resource:
    supported = supported_parameters(resource_type, definitions)
    if code not in supported:
        raise UnsupportedSearch(
            f"This store cannot search {resource_type} by {code!r}. "
            f"It supports: {', '.join(sorted(supported))}."
        )
    return supported[code]


def _link(value: str, definitions: Definitions) -> Link:
    source, _, rest = value.partition(":")
    code, _, target = rest.partition(":")
    types = definitions.resource_types
    if source in types and code and (not target or target in types):
        parameter = _parameter(source, code, definitions)
        if parameter["type"] == "reference":
            return Link(source, parameter, target)
    raise UnsupportedSearch(f"{value!r} does not name a reference parameter as Type:name.")


def _criterion(
    parameter: Resource, modifier: str, value: str, definitions: Definitions, base: str
) -> SearchCriterion:
    code, choices = parameter["code"], _split(value, ",")
    if not all(choices):
        raise UnsupportedSearch(f"The search gives {code} an empty value.")
    texts = [_unescape(choice) for choice in choices]
    match parameter["type"], modifier:
        case _, "missing" if value in ("true", "false"):
            return SearchCriterion(parameter, test=lambda _: True, negated=value == "true")
        case ("token", "" | "not") | ("reference", "identifier"):
            return SearchCriterion(
                parameter, frozenset(map(_token, choices)), negated=modifier == "not"
            )
        case ("uri", "") | ("string", "exact"):
            return SearchCriterion(parameter, frozenset(texts))
        case "reference", "":
            return SearchCriterion(
                parameter, frozenset(text.removeprefix(f"{base}/") for text in texts)
            )
        case "reference", _ if modifier in definitions.resource_types:
            prefix = f"{modifier}/"
            return SearchCriterion(
                parameter, frozenset(prefix + text.removeprefix(prefix) for text in texts)
            )
        case "string", "":
            starts = tuple(map(fold, texts))
            return SearchCriterion(parameter, test=lambda term: fold(term).startswith(starts))
        case "string", "contains":
            parts = tuple(map(fold, texts))
            return SearchCriterion(parameter, test=lambda term: any(p in fold(term) for p in parts))
        case "date", "":
            dates = [_date(code, text) for text in texts]
            is_exact = all(prefix == "eq" for prefix, _ in dates)
            return SearchCriterion(
                parameter,
                test=lambda term: any(PREFIXES[prefix](term, asked) for prefix, asked in dates),
                within=tuple(asked for _, asked in dates if is_exact),
            )
    raise UnsupportedSearch(f"This store cannot search with {code}:{modifier}={value}.")


def _token(choice: str) -> Hashable:
    parts = [_unescape(part) for part in _split(choice, "|")]
    if len(parts) == 1:
        return None, parts[0]
    if len(parts) > 2 or not any(parts):
        raise UnsupportedSearch(f"{choice!r} is not a token: write code or system|code.")
    return parts[0], parts[1] or None


def _date(code: str, text: str) -> tuple[str, TimeSpan]:
    prefix = text[:2] if text[:2] in PREFIXES else ""
    # A zone's "+" that nobody encoded arrives as a space.
    asked = span_of(text.removeprefix(prefix).replace(" ", "+"))
    if asked is None:
        raise UnsupportedSearch(
            f"{code} needs a date, after one of {', '.join(PREFIXES)} if you wish, not {text!r}."
        )
    return prefix or "eq", asked


def _split(text: str, separator: str) -> list[str]:
    """Split where a backslash does not escape the separator, and keep the escapes."""
    parts: list[list[str]] = [[]]
    for piece in re.findall(r"\\.|[^\\,|]+|.", text, re.DOTALL):
        if piece == separator:
            parts.append([])
        else:
            parts[-1].append(piece)
    return ["".join(pieces) for pieces in parts]


def _unescape(text: str) -> str:
    return re.sub(r"\\([\\,|$])", r"\1", text)


def fold(text: str) -> str:
    """Text as a string search compares it: without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
