"""What each primitive type may hold."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import Any

from fhir_proposals.fhir.jsonio import Number
from fhir_proposals.fhir.references import ID
from fhir_proposals.fhir.validation.wording import json_kind

MAX_STRING = 1024 * 1024
UUID = r"urn:uuid:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
OID = r"urn:oid:[0-2](?:\.(?:0|[1-9][0-9]*))+"

# Control characters, those that reorder text, and halves of surrogate pairs.
_HIDDEN = r"\x00-\x08\x0b\x0c\x0e-\x1f\u202a-\u202e\u2066-\u2069\ud800-\udfff"
_YEAR = r"(?!0000)[0-9]{4}"
_MONTH = r"(?:0[1-9]|1[0-2])"
_LEAP_YEAR = r"(?:[0-9]{2}(?:0[48]|[2468][048]|[13579][26])|(?!00)(?:[02468][048]|[13579][26])00)"
_DAY = (
    rf"(?:{_YEAR}-(?:{_MONTH}-(?:0[1-9]|1[0-9]|2[0-8])|(?!02){_MONTH}-(?:29|30)"
    rf"|(?:0[13578]|1[02])-31)|{_LEAP_YEAR}-02-29)"
)
_TIME = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]:(?:[0-5][0-9]|60)(?:\.[0-9]+)?"
_ZONE = r"(?:Z|[+-](?:(?:0[0-9]|1[0-3]):[0-5][0-9]|14:00))"
_URI = (r"\S+", "A URI has no spaces; write one as %20.")

_FORMS = {
    "base64Binary": (
        r"(?:\s*+[A-Za-z0-9+/=]{4})++\s*",
        "Base64 is letters, digits, + and /, padded with = to groups of four.",
    ),
    "canonical": _URI,
    "code": (r"\S+(?: \S+)*+", "A code has no space at either end, and only single ones inside."),
    "date": (
        rf"{_DAY}|{_YEAR}(?:-{_MONTH})?",
        "A date is YYYY, YYYY-MM or YYYY-MM-DD, and is in the calendar.",
    ),
    "dateTime": (
        rf"{_DAY}(?:T{_TIME}{_ZONE})?|{_YEAR}(?:-{_MONTH})?",
        "A dateTime is a date in the calendar, or one with seconds and a time zone, "
        "as in 2030-01-31T09:30:00+01:00.",
    ),
    "id": (ID, "An id is 1 to 64 letters, digits, hyphens and full stops."),
    "instant": (
        rf"{_DAY}T{_TIME}{_ZONE}",
        "An instant has a date, seconds and a time zone, as in 2030-01-31T09:30:00Z.",
    ),
    "oid": (OID, "An oid is urn:oid: and numbers joined by full stops."),
    "time": (_TIME, "A time is hh:mm:ss, with no time zone."),
    "uri": _URI,
    "url": _URI,
    "uuid": (UUID, "A uuid is urn:uuid: and a UUID in lower case."),
}
_BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="
_ORDINARY_ASCII = b"\t\n\r" + bytes(range(0x20, 0x7F))
_LEAST_INTEGER = {"integer": -(2**31), "unsignedInt": 0, "positiveInt": 1}
_GREATEST_INTEGER = 2**31 - 1
_PLAIN_TEXT = rf"[^\s{_HIDDEN}][^{_HIDDEN}]{{0,{MAX_STRING - 1}}}"
_PLAIN = {"string": _PLAIN_TEXT, "markdown": _PLAIN_TEXT, "code": r"[!-~]+(?: [!-~]+)*+"}

Accepts = Callable[[Any], object]


@cache
def matcher(pattern: str) -> Callable[[str], re.Match[str] | None]:
    """Match the whole of a text against one of our own patterns, compiled at first use."""
    return re.compile(pattern).fullmatch


def primitive_fault(type_name: str, value: object) -> str | None:
    """Why a JSON value is not a valid one of a primitive type, or None if it is."""
    expected = _expected_kind(type_name)
    if (found := json_kind(value)) != expected:
        return f"In JSON {_a(type_name)} is {expected}, but this is {found}."
    if isinstance(value, str):
        return _text_fault(type_name, value)
    if type_name in _LEAST_INTEGER:
        least = _LEAST_INTEGER[type_name]
        whole = 0 if type_name == "integer" and str(value) == "-0" else value
        if not isinstance(whole, int) or not least <= whole <= _GREATEST_INTEGER:
            return (
                f"This is not a valid {type_name}, which is a whole number from {least} to "
                f"{_GREATEST_INTEGER} with no decimal point or exponent."
            )
    if isinstance(value, float | Decimal) and not Decimal(value).is_finite():
        return "A decimal is a finite number."
    return None


def _a(type_name: str) -> str:
    return f"an {type_name}" if type_name.startswith(("i", "o", "un", "x")) else f"a {type_name}"


@cache
def _expected_kind(type_name: str) -> str:
    if type_name == "boolean":
        return json_kind(True)
    return json_kind(0 if type_name == "decimal" or type_name in _LEAST_INTEGER else "")


def _text_fault(type_name: str, value: str) -> str | None:
    if not value:
        return "A value cannot be an empty string."
    if type_name == "string" and len(value) > MAX_STRING:
        return f"A string has at most {MAX_STRING} characters."
    if type_name not in _FORMS or matcher(_FORMS[type_name][0])(value):
        return None
    if type_name in ("dateTime", "instant") and matcher(f"{_DAY}T{_TIME}")(value):
        return "A date with a time must have a time zone, such as Z or +01:00."
    return f"This is not a valid {type_name}. {_FORMS[type_name][1]}"


def text_oddity(value: str) -> str | None:
    """What is legal in a text but most likely a mistake, or a way to mislead its reader."""
    if value.isspace():
        return "This text is only white space."
    # Searching is slow, and a long text such as a narrative seldom has anything to find.
    unusual = value.encode(errors="surrogatepass").translate(None, _ORDINARY_ASCII)
    if unusual.decode(errors="surrogatepass").isprintable():
        return None
    if hidden := re.search(f"[{_HIDDEN}]", value):
        return f"This text holds the invisible character U+{ord(hidden[0]):04X}."
    return None


def _is_plain_base64(value: str) -> bool:
    is_whole = value.isascii() and len(value) % 4 == 0 < len(value)
    return is_whole and not value.encode().translate(None, _BASE64)


def quick_test(type_name: str) -> tuple[tuple[type, ...], Accepts]:
    """Python types, and a test of their values, that only flawless values pass.

    Most values are flawless, and this lets the walk pass them with one call.
    """
    if type_name == "boolean":
        return (bool,), (True, False).__contains__
    if type_name in _LEAST_INTEGER:
        return (int,), range(_LEAST_INTEGER[type_name], _GREATEST_INTEGER + 1).__contains__
    if type_name == "base64Binary":
        return (str,), _is_plain_base64
    if type_name == "decimal":
        return (int, Number), lambda number: type(number) is int or number.is_finite()
    return (str,), matcher(_PLAIN.get(type_name) or _FORMS.get(type_name, (_PLAIN_TEXT,))[0])
