"""FHIR JSON in and out. A decimal keeps its digits: `1.50` says more than `1.5`."""

import json
import math
import re
from collections.abc import Mapping
from decimal import Decimal
from itertools import accumulate
from json.encoder import encode_basestring
from typing import Any, NoReturn, Self

from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.json_source import Pointer as Pointer
from fhir_proposals.fhir.json_source import explain
from fhir_proposals.fhir.limits import MAX_BYTES, MAX_DEPTH, MAX_NUMBER

Resource = dict[str, Any]


_is_json_number = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?").fullmatch


class Number(Decimal):
    """A decimal that is written out exactly as it was read."""

    __slots__ = ("text",)
    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        # Decimal also takes ".5", "+1", "1_000" and "007", none of which is JSON.
        number.text = text if type(text) is str and _is_json_number(text) else str(Decimal(text))
        if number.text is not text and not number.is_finite():
            raise ValueError(f"{text} is not a number that FHIR can hold")
        return number

    def __str__(self) -> str:
        return self.text

    def __format__(self, spec: str, context: Any = None, /) -> str:
        return super().__format__(spec) if spec else self.text

    def __repr__(self) -> str:
        return f"Number({self.text!r})"

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (self.text,)


def read_number(text: str) -> Number:
    """Read a JSON number, refusing one so large that arithmetic on it would not end."""
    if len(text) > MAX_NUMBER or abs(int(text.lower().partition("e")[2] or 0)) > MAX_NUMBER:
        raise ValueError(f"a number has more than {MAX_NUMBER} digits")
    return Number(text)


def read_integer(text: str) -> int | Number:
    """Read a JSON number that has only digits. As an `int`, `-0` would lose its sign."""
    return read_number(text) if text == "-0" or len(text) > MAX_NUMBER else int(text)


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) != len(pairs):
        raise ValueError("a key appears twice")
    return members


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON number")


# A text up to this length often has too few brackets to nest deeply, so it pays to count them.
_SHORT = 8192
_ESCAPE = re.compile(r"\\.")
_AS_STEPS = bytes.maketrans(b"{[]}", b"\x01\x01\xff\xff")  # 1 and -1, as signed bytes.
_NO_MARKS = bytes(set(range(256)) - set(b'"[]{}'))

_DECODER = json.JSONDecoder(
    parse_float=read_number,
    parse_int=read_integer,
    parse_constant=_no_constant,
    object_pairs_hook=_unique_keys,
)


def decode(data: bytes | str) -> str:
    """Turn the bytes of a document into text, without any byte-order mark."""
    if not isinstance(data, (str, bytes, bytearray)):
        raise TypeError(f"Expected JSON or XML as text or bytes, not a {type(data).__name__}.")
    if len(data) > MAX_BYTES:
        raise ParseError(
            "too-large",
            f"The content is larger than the limit of {MAX_BYTES // 2**20} MB.",
            hint="Split it, or use NDJSON, where the limit applies to each line.",
        )
    if isinstance(data, str):
        return data.removeprefix("\ufeff")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise ParseError(
            "encoding",
            f"The content is not valid {error.encoding.upper()}.",
            line=data.count(b"\n", 0, error.start) + 1,
            column=error.start - data.rfind(b"\n", 0, error.start),
            hint="Save the file as UTF-8.",
        ) from None


def loads(data: bytes | str) -> Any:
    """Parse strict JSON. Raises `ParseError`, also for a key that appears twice."""
    text = decode(data)
    try:
        # First, since deep nesting overflows the stack of Python in a browser, which is fatal.
        if len(text) > _SHORT or text.count("{") + text.count("[") > MAX_DEPTH:
            _check_depth(text)
        value = _DECODER.decode(text)
        if "\\" in text and ("\\ud" in text or "\\uD" in text):
            dumps(value).encode()  # Half a surrogate pair is no character, and cannot be stored.
    except (ValueError, RecursionError) as error:
        raise explain(text, error, read_number) from None
    return value


def _check_depth(text: str) -> None:
    """Strip a text down to the brackets outside its strings, and see how far they nest."""
    unescaped = _ESCAPE.sub("", text).encode(errors="replace")
    marks = unescaped.translate(_AS_STEPS, _NO_MARKS).replace(b'""', b"")
    steps = memoryview(b"".join(marks.split(b'"')[::2])).cast("b")
    if max(accumulate(steps), default=0) > MAX_DEPTH:
        raise ValueError("its brackets nest too deeply")


def dumps(value: Any, *, indent: int | None = None, sort_keys: bool = False) -> str:
    """Write JSON with decimals as they were read. Without `indent` there is no white space."""
    step = " " * (indent or 0)
    colon = ":" if indent is None else ": "

    def write(item: Any, margin: str) -> str:
        if isinstance(item, str):
            return encode_basestring(item)
        inner = margin + step
        if isinstance(item, dict):
            keys = sorted(item) if sort_keys else item
            parts = [f"{encode_basestring(key)}{colon}{write(item[key], inner)}" for key in keys]
            return f"{{{inner}{(',' + inner).join(parts)}{margin}}}" if parts else "{}"
        if isinstance(item, list | tuple):
            parts = [write(child, inner) for child in item]
            return f"[{inner}{(',' + inner).join(parts)}{margin}]" if parts else "[]"
        return _scalar(item)

    return write(value, "" if indent is None else "\n")


def _scalar(item: Any) -> str:
    if item is None:
        return "null"
    if isinstance(item, bool):
        return "true" if item else "false"
    if isinstance(item, int):
        return str(item)
    if isinstance(item, Decimal) and item.is_finite():
        return str(item)
    if isinstance(item, float) and math.isfinite(item):
        return repr(item)
    raise ParseError("json-value", f"JSON cannot hold this {type(item).__name__} value.")


def same(a: Any, b: Any) -> bool:
    """Whether two values would be written alike, key order aside. `1.50` is not `1.5`."""
    if a is b:
        return True
    if isinstance(a, dict):
        return (
            isinstance(b, dict)
            and a.keys() == b.keys()
            and all(same(item, b[key]) for key, item in a.items())
        )
    if isinstance(a, list):
        return isinstance(b, list) and len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, str) or isinstance(b, str | dict | list):
        return bool(a == b)
    return _scalar(a) == _scalar(b)


def clone(value: Any) -> Any:
    """Copy a JSON value deeply."""
    if isinstance(value, dict):
        return {key: clone(item) for key, item in value.items()}
    if isinstance(value, list):
        return [clone(item) for item in value]
    return value


def as_resource(resource: Any) -> Resource:
    """Accept a dict as it is, or turn a fhir.resources model into one."""
    if isinstance(resource, dict):
        return resource
    if isinstance(resource, Mapping):
        return dict(resource)
    if not hasattr(resource, "model_dump_json"):
        raise TypeError(f"Expected a dict or a fhir.resources model, not {type(resource).__name__}")
    written: Resource = loads(resource.model_dump_json())
    restored: Resource = _restore_decimals(written, resource)
    return restored


def _restore_decimals(written: Any, typed: Any) -> Any:
    """Take the decimals from a model's attributes, since its JSON rounds them."""
    if isinstance(typed, Decimal):
        return Number(str(typed))
    if isinstance(written, dict) and hasattr(type(typed), "model_fields"):
        fields = type(typed).model_fields.items()
        values = {field.alias or name: getattr(typed, name) for name, field in fields}
        return {key: _restore_decimals(item, values.get(key)) for key, item in written.items()}
    if isinstance(written, list) and isinstance(typed, list) and len(written) == len(typed):
        return list(map(_restore_decimals, written, typed))
    return written
