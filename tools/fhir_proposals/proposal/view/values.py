"""A value in words, with nothing left out. `brief` has the short forms."""

import base64
import re
from collections.abc import Callable
from decimal import Decimal
from hashlib import sha256
from typing import Any, NamedTuple

from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.ucum import UCUM
from fhir_proposals.guide.context import Context
from fhir_proposals.proposal.changes import QUANTITY_TYPES, reads_as_one
from fhir_proposals.proposal.view.brief import TIME_UNITS, number_words, schedule_words
from fhir_proposals.proposal.view.quoting import quoted_lines, safe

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
_UNQUOTED_TYPES = frozenset({
    "code", "id", "uri", "url", "canonical", "oid", "uuid", "date", "dateTime", "instant", "time"
})  # fmt: skip
_TOKEN = re.compile(r"[A-Za-z0-9_.:/+*%^\[\]{}#|=-]+")
_WORDS = re.compile("[a-z-]+")

Quote = Callable[[str], str]


class Wording(NamedTuple):
    """What it takes to put values into words."""

    context: Context
    name: Callable[[str], str] = lambda reference: ""
    """Gives the chart's name for a reference, safe to show, or "" if it has none."""
    quote: Quote = quoted_lines

    def value(self, value: Any, type_name: str) -> str:
        """A value of an R4 type. `reference` is the type of a literal reference."""
        if isinstance(value, str):
            if type_name == "base64Binary":
                return self._attachment(value)
            if type_name == "reference":
                return self._reference({"reference": value})
            return self._token(value) if type_name in _UNQUOTED_TYPES else self.quote(value)
        if isinstance(value, bool):
            return "yes" if value else "no"
        if not (isinstance(value, dict) and reads_as_one(value, type_name)):
            return self._text(value)
        if type_name in QUANTITY_TYPES:
            return self._quantity(value)
        if type_name == "Reference":
            return self._reference(value)
        if type_name == "Identifier":
            return f"{self._token(value['value'])} ({self._system(value['system'])})"
        if type_name == "Coding":
            code = f"{self._system(value['system'])} {self._token(value['code'])}"
            if "display" in value:
                return f"{self._text(value['display'])} ({code})"
            is_word = str(value["system"]).startswith(_HL7) and _WORDS.fullmatch(str(value["code"]))
            return (
                f"{self._token(value['code'])} ({self._system(value['system'])})"
                if is_word
                else code
            )
        return self._schedule(value)

    def _schedule(self, repeat: Resource) -> str:
        numbers = (repeat["frequency"], repeat["period"])
        if repeat["periodUnit"] not in TIME_UNITS or any(isinstance(n, str) for n in numbers):
            return self._text(dict(sorted(repeat.items())))
        # Many systems write a period of 1 as 1.0, which means nothing to a reader.
        if isinstance(repeat["frequency"], Decimal):
            return f"{schedule_words(repeat)} (frequency {repeat['frequency']})"
        return schedule_words(repeat)

    def _attachment(self, data: str) -> str:
        text = decoded_text(data)
        if text is not None:
            return self.quote(text)
        fingerprint = sha256(data.encode(errors="surrogatepass")).hexdigest()
        return f"about {len(data) * 3 // 4:,} bytes that are not text (fingerprint {fingerprint})"

    def _quantity(self, quantity: Resource) -> str:
        unit, system, code = quantity.get("unit"), quantity.get("system"), quantity.get("code")
        amount = self._text(quantity["value"])
        if "comparator" in quantity:
            sign = quantity["comparator"]
            amount = f"{sign if sign in ('<', '<=', '>=', '>') else self._text(sign)} {amount}"
        if unit is not None:
            amount += f" {self._token(unit)}"
        if system == UCUM and unit is not None and code == unit:
            return amount
        if system is None and code is None:
            return f"{amount} ({'no unit' if unit is None else 'unit not coded'})"
        in_system = "no system" if system is None else self._system(system)
        return f"{amount} ({in_system} {'with no code' if code is None else self._token(code)})"

    def _reference(self, reference: Resource) -> str:
        literal = reference["reference"]
        name = self.name(literal) if isinstance(literal, str) else ""
        if name and literal.startswith("urn:"):
            words = name
        else:
            words = f"{name} ({self._token(literal)})" if name else self._token(literal)
        # The author's label may say anything, so it never stands in for the chart's name.
        if "display" in reference:
            return f"{words}, labelled {self._text(reference['display'])}"
        return words

    def _system(self, system: Any) -> str:
        if not (isinstance(system, str) and ":" in system and _TOKEN.fullmatch(system)):
            return self._text(system)
        if system == self.context.guide.identifier_system("proposal-entry"):
            return "guards against adding it twice"
        return _SYSTEMS.get(system) or system.replace(_HL7, "HL7 ", system.startswith(_HL7))

    def _token(self, value: Any) -> str:
        return value if isinstance(value, str) and _TOKEN.fullmatch(value) else self._text(value)

    def _text(self, value: Any) -> str:
        if isinstance(value, Decimal):
            return number_words(value)
        return self.quote(value) if isinstance(value, str) else safe(dumps(value))


def decoded_text(data: str) -> str | None:
    """The text that base64 data holds, or None if it holds something else."""
    try:
        text = base64.b64decode(data, validate=True).decode()
    except ValueError:
        return None
    exact = base64.b64encode(text.encode()).decode() == data
    return text if exact and "\0" not in text else None
