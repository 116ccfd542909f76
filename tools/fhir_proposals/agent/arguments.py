"""The bounded values that tools take, and the schema of a tool from its function's signature."""

import inspect
import json
import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, get_type_hints

from pydantic import (
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    create_model,
)
from pydantic.alias_generators import to_camel

from fhir_proposals.agent.drafts import CannotDraft
from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.jsonio import loads


def _digits_as_text(value: object) -> object:
    """Models send the version "2" as 2."""
    return str(value) if type(value) is int else value


def _exact_json(value: object) -> object:
    """A record sent as text keeps the digits of 0.90. Either way, the reader's limits apply."""
    try:
        return loads(value if isinstance(value, str) else json.dumps(value))
    except ParseError as error:
        raise ValueError(str(error)) from None


def _written_out(value: object) -> object:
    """pydantic would take 2031, or "20310114", as seconds since 1970."""
    if not isinstance(value, str) or not re.match(r"(19|2[01])\d\d-\d\d-\d\d", value):
        raise ValueError("give a date from 1900 to 2199 that starts as YYYY-MM-DD")
    return value


Id = Annotated[
    str,
    StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9.-]{0,63}$"),
    BeforeValidator(_digits_as_text),
    Field(description="The id alone: for the reference Type/123, give 123."),
]
"""A resource's id."""

Reference = Annotated[
    str,
    StringConstraints(pattern=r"^[A-Z][A-Za-z]+/[A-Za-z0-9][A-Za-z0-9.-]{0,63}$"),
    Field(description="Type/id"),
]
Version = Annotated[Id, Field(description="The version of the record that you read.")]
"""A `meta.versionId`."""

Line = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f]+$"
    ),
]
"""Up to 200 characters, on one line."""

Text = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True,
        min_length=1,
        max_length=4000,
        pattern=r"^[^\x00-\x08\x0b-\x1f\x7f]+$",
    ),
]
"""Up to 4,000 characters, on any number of lines."""

Amount = Annotated[
    Decimal,
    Field(
        gt=-(10**9),
        lt=10**9,
        decimal_places=9,
        description='Send it as a string, such as "0.90", to keep trailing zeros.',
    ),
]
"""A decimal that keeps its digits."""

Loinc = Annotated[
    str, StringConstraints(pattern=r"^[0-9]{1,7}-[0-9]$"), Field(description="A LOINC code.")
]
Day = Annotated[date, BeforeValidator(_written_out), Field(description="YYYY-MM-DD")]
"""A date."""

Moment = Annotated[
    AwareDatetime,
    BeforeValidator(_written_out),
    Field(description="With its time zone, such as 2031-01-28T09:00:00-05:00."),
]
"""A time with its zone."""

Record = Annotated[
    dict[str, Any],
    BeforeValidator(_exact_json, json_schema_input_type=dict[str, Any] | str),
    Field(description="A FHIR resource. Send it as JSON text to keep trailing zeros, as in 0.90."),
]

_CONFIG = ConfigDict(extra="forbid", alias_generator=to_camel, frozen=True)


def fields_of(function: Callable[..., Any]) -> dict[str, Any]:
    """A function's parameters after the first, as pydantic's fields."""
    hints = get_type_hints(function, include_extras=True)
    return {
        name: (hints[name], ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in list(inspect.signature(function).parameters.items())[1:]
    }


def model(name: str, fields: dict[str, Any], description: str | None = None) -> type[BaseModel]:
    """A model that refuses unknown arguments, and spells its own in camel case."""
    return create_model(name, __config__=_CONFIG, __doc__=description, **fields)


def checked(arguments: type[BaseModel], given: dict[str, Any]) -> BaseModel:
    """A call's arguments. Raises `CannotDraft`, which names each one that is wrong."""
    try:
        return arguments.model_validate(given)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}." for e in error.errors())
        raise CannotDraft(" ".join(faults)) from None
