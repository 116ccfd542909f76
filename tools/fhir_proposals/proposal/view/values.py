"""Values in words. Two values that differ never read alike, and none can pass for layout."""

import base64
import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Decimal
from hashlib import sha256
from typing import Any

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.lookup import objects
from fhir_proposals.fhir.text import visible
from fhir_proposals.guide import bundled
from fhir_proposals.proposal.changes import QUANTITY_TYPES, Change, compare, reads_as_one
from fhir_proposals.proposal.view.model import Row
from fhir_proposals.proposal.words import capitalised, field_words

Names = Callable[[str], str]
"""Gives the chart's name for a reference, or "" if it has none."""

UCUM = "http://unitsofmeasure.org"
_LEVEL = " \N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK} "
_HL7 = "http://terminology.hl7.org/CodeSystem/"
_SYSTEMS = {
    UCUM: "UCUM",
    "http://loinc.org": "LOINC",
    "http://snomed.info/sct": "SNOMED CT",
    "http://www.nlm.nih.gov/research/umls/rxnorm": "RxNorm",
    "http://hl7.org/fhir/sid/cvx": "CVX",
    "http://hl7.org/fhir/sid/icd-10": "ICD-10",
    "http://hl7.org/fhir/sid/icd-10-cm": "ICD-10-CM",
    "http://hl7.org/fhir/sid/ndc": "NDC",
}
_TIME_UNITS = {
    "s": "second", "min": "minute", "h": "hour",
    "d": "day", "wk": "week", "mo": "month", "a": "year",
}  # fmt: skip
_UNQUOTED_TYPES = frozenset({
    "code", "id", "uri", "url", "canonical", "oid", "uuid", "date", "dateTime", "instant", "time"
})  # fmt: skip
_TOKEN = re.compile(r"[A-Za-z0-9_.:/+*%^\[\]{}#|=-]+")
_AMBIGUOUS = re.compile(r"[\\”␣]|<(?=U\+)")
_BLANK = re.compile(r"(?<= ) |[^\S ]")


def safe(text: str) -> str:
    """Text that cannot move the cursor, hide, or push what follows it onto another line."""
    return _BLANK.sub(_spelt_blank, visible(text))


def _spelt_blank(match: re.Match[str]) -> str:
    return "␣" if match[0] == " " else f"<U+{ord(match[0]):04X}>"


def quoted(text: str) -> str:
    """Somebody's text between quotation marks, which it cannot close early."""
    return "“" + safe(_AMBIGUOUS.sub(r"\\\g<0>", text)) + "”"


def is_right_to_left(text: str) -> bool:
    """Whether a screen would swap the two sides of an arrow that stood inside this text."""
    return any(unicodedata.bidirectional(c) in ("R", "AL", "AN") for c in set(text))


def from_to(before: str, after: str) -> str:
    """ "10 mg → 20 mg", in a form that no script's direction can turn round."""
    return (
        f"from {before} to {after}" if is_right_to_left(before + after) else f"{before} → {after}"
    )


def rows_of(changes: Iterable[Change], names: Names) -> tuple[Row, ...]:
    """A row for every change."""
    return tuple(_row(change, names) for change in changes)


def fields_of(resource: Resource, names: Names) -> tuple[Row, ...]:
    """A row for every field of a record that is only being shown."""
    return tuple(
        row._replace(kind="keep") for row in rows_of(compare(None, resource, core()), names)
    )


def operation_rows(patch: Resource, names: Names) -> tuple[Row, ...]:
    """A row for each operation of a patch: what it does and where, and then with what."""
    rows = []
    for operation in objects(patch, "parameter"):
        said = [(str(p.get("name")), _part_words(p, names)) for p in objects(operation, "part")]
        action = " ".join(words for name, words in said if name == "type")
        place = " ".join(words for name, words in said if name == "path")
        rest = [
            words if name == "value" else f"{safe(name)} {words}"
            for name, words in said
            if name not in ("type", "path")
        ]
        rows.append(Row("keep", f"{capitalised(action)} {place}", after=", ".join(rest)))
    return tuple(rows)


def _part_words(part: Resource, names: Names) -> str:
    value = {key: item for key, item in part.items() if key != "name"}
    rows = rows_of(compare(None, value, core(), "Parameters.parameter"), names)
    if len(rows) == 1 and _LEVEL not in rows[0].field:
        return rows[0].after
    return "; ".join(f"{row.field}: {row.after}" for row in rows)


def _row(change: Change, names: Names) -> Row:
    step = change.steps[-1]
    if change.kind == "move":
        field = _field(field_words(change.steps))
        was, now = (change.moved_from or 0) + 1, (step.position or 0) + 1
        return Row("move", field, f"position {was}", f"position {now}")
    # A bare string under the key `reference` is a Reference that has other parts too.
    type_name = "reference" if step.key == "reference" and step.type == "string" else step.type
    whole = isinstance(value := change.after or change.before, dict) and bool(value)
    return Row(
        change.kind,
        _field(field_words(change.steps, whole)),
        "" if change.kind == "add" else value_words(change.before, type_name, names),
        "" if change.kind == "remove" else value_words(change.after, type_name, names),
    )


def _field(words: Iterable[str]) -> str:
    return safe(capitalised(_LEVEL.join(words)))


def value_words(value: Any, type_name: str, names: Names) -> str:
    """All of a value, exactly."""
    if isinstance(value, str):
        if type_name == "base64Binary":
            return _attachment(value)
        if type_name == "reference":
            return _reference({"reference": value}, names)
        return _token(value) if type_name in _UNQUOTED_TYPES else quoted(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not (isinstance(value, dict) and reads_as_one(value, type_name)):
        return _text(value)
    if type_name in QUANTITY_TYPES:
        return _quantity(value)
    if type_name == "Reference":
        return _reference(value, names)
    if type_name == "Identifier":
        return f"{_token(value['value'])} ({_system(value['system'])})"
    if type_name == "Coding":
        code = f"{_system(value['system'])} {_token(value['code'])}"
        return f"{_text(value['display'])} ({code})" if "display" in value else code
    return schedule_words(value)


def number_words(number: object) -> str:
    """A number as it was written. An exponent is spelt out first: 1e2 is easily misread."""
    written = str(number)
    spelt_out = isinstance(number, Decimal) and "e" in written.lower()
    return f"{number:f} (written {written})" if spelt_out else written


def schedule_words(repeat: Resource) -> str:
    """`frequency`, `period` and `periodUnit` as "twice a day" or "once every 8 hours"."""
    frequency, period = _text(repeat.get("frequency")), _text(repeat.get("period"))
    times = {"1": "once", "2": "twice"}.get(frequency, f"{frequency} times")
    unit = _TIME_UNITS.get(str(repeat.get("periodUnit")))
    if unit is None:
        return f"{times} every {period} {_text(repeat.get('periodUnit'))}"
    if period == "1":
        return f"{times} {'an' if unit == 'hour' else 'a'} {unit}"
    return f"{times} every {period} {unit}s"


def decoded_text(data: str) -> str | None:
    """The text that base64 data holds, or None if it holds something else."""
    try:
        text = base64.b64decode(data, validate=True).decode()
    except ValueError:
        return None
    exact = base64.b64encode(text.encode()).decode() == data
    return text if exact and "\0" not in text else None


def _attachment(data: str) -> str:
    text = decoded_text(data)
    if text is not None:
        return quoted(text)
    fingerprint = sha256(data.encode(errors="surrogatepass")).hexdigest()
    return f"about {len(data) * 3 // 4:,} bytes that are not text (fingerprint {fingerprint})"


def _quantity(quantity: Resource) -> str:
    unit, system, code = quantity.get("unit"), quantity.get("system"), quantity.get("code")
    amount = _text(quantity["value"])
    if "comparator" in quantity:
        sign = quantity["comparator"]
        amount = f"{sign if sign in ('<', '<=', '>=', '>') else _text(sign)} {amount}"
    if unit is not None:
        amount += f" {_token(unit)}"
    if system == UCUM and unit is not None and code == unit:
        return amount
    if system is None and code is None:
        return f"{amount} ({'no unit' if unit is None else 'unit not coded'})"
    in_system = "no system" if system is None else _system(system)
    return f"{amount} ({in_system} {'with no code' if code is None else _token(code)})"


def _reference(reference: Resource, names: Names) -> str:
    literal = reference["reference"]
    name = names(literal) if isinstance(literal, str) else ""
    if name and literal.startswith("urn:"):
        words = name
    else:
        words = f"{quoted(name)} ({_token(literal)})" if name else _token(literal)
    # The label is the author's, and may say anything, so it never stands in for the chart's name.
    return f"{words}, labelled {_text(reference['display'])}" if "display" in reference else words


def _system(system: Any) -> str:
    if not (isinstance(system, str) and ":" in system and _TOKEN.fullmatch(system)):
        return _text(system)
    if system == bundled().identifier_system("proposal-entry"):
        return "guards against adding it twice"
    return _SYSTEMS.get(system) or system.replace(_HL7, "HL7 ", system.startswith(_HL7))


def _token(value: Any) -> str:
    return value if isinstance(value, str) and _TOKEN.fullmatch(value) else _text(value)


def _text(value: Any) -> str:
    if isinstance(value, Decimal):
        return number_words(value)
    return quoted(value) if isinstance(value, str) else safe(dumps(value))
