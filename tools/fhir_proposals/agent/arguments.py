"""The bounded values that tools take, and the schema of a tool from its function's signature."""

import inspect
from collections.abc import Callable
from decimal import Decimal
from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, create_model
from pydantic.alias_generators import to_camel

Id = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9.-]{0,63}$")]
Reference = Annotated[
    str,
    StringConstraints(pattern=r"^[A-Z][A-Za-z]+/[A-Za-z0-9][A-Za-z0-9.-]{0,63}$"),
    Field(description="Type/id"),
]
Version = Annotated[Id, Field(description="The version of the record that you read.")]
Line = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f]+$"
    ),
]
Text = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True,
        min_length=1,
        max_length=4000,
        pattern=r"^[^\x00-\x08\x0b-\x1f\x7f]+$",
    ),
]
Amount = Annotated[
    Decimal,
    Field(
        gt=-(10**9),
        lt=10**9,
        decimal_places=9,
        description='Send it as a string, such as "0.90", to keep trailing zeros.',
    ),
]
Loinc = Annotated[
    str, StringConstraints(pattern=r"^[0-9]{1,7}-[0-9]$"), Field(description="A LOINC code.")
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
