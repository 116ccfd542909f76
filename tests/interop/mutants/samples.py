"""Values to put into mutants. Sound and unsound ones are mixed: the validators decide."""

from fhir_proposals.fhir.jsonio import Number

CORE = "http://hl7.org/fhir/StructureDefinition/"
UCUM = "http://unitsofmeasure.org"
UUID = "5d0f3a0e-6c1b-4f0a-9b57-2f4d8e7a1c33"
XHTML = '<div xmlns="http://www.w3.org/1999/xhtml">{}</div>'

# The first value of each type is a plain sound one.
# fmt: off
PRIMITIVES = {
    "boolean": [True, False, "true", 1],
    "integer": [3, 0, -4, 2**31 - 1, 2**31, Number("1.5"), Number("2.0"), "3"],
    "positiveInt": [2, 1, 0, -1, 2**31, Number("1.5")],
    "unsignedInt": [0, 7, -1, 2**31, Number("0.5")],
    "decimal": [Number("2.50"), 0, Number("-0.5"), Number("1e2"), Number("0.000001"), 10**9, "2.5"],
    "string": [
        "Checked with the patient", "Naïve — 血圧 🙂", "two\nlines", "a\ttab", "<b>bold</b> & more",
        "x" * 3000, " ", "\n", "null", "bell\x07", "\u202eright to left", "what?",
        "urn:uuid:" + UUID,
    ],
    "markdown": ["Plain *markdown*", "# Heading\n\n- item", "a < b", " "],
    "code": ["other", "two words", "two  spaces", "UPPER", "tab\tbed", "é"],
    "id": ["a1", "A.b-C", "x" * 64, "x" * 65, "under_score", "a/b", "a b", "é", "..", "."],
    "uri": [
        "https://clinic.test/ids", "urn:oid:2.16.840.1.113883.19.5", "urn:oid:1.2.x", "oid:1.2.3",
        "urn:uuid:" + UUID, "urn:uuid:" + UUID.upper(), "urn:uuid:1", "uuid:" + UUID,
        "has space", "relative/path", "Observation/o1", "Bundle/b1/_history/2", "#fragment",
        "http://example.org/ids",
    ],
    "url": ["https://clinic.test/a.pdf", "has space", "mailto:desk@clinic.test", "a.pdf"],
    "canonical": ["https://clinic.test/PlanDefinition/p", "PlanDefinition/p", "has space"],
    "oid": ["urn:oid:2.16.840.1.113883.19.5", "2.16.840", "urn:oid:3.1"],
    "uuid": ["urn:uuid:" + UUID, UUID, "urn:uuid:" + UUID.upper()],
    "base64Binary": ["e30=", "e30", "not base64!", "bm90IGpzb24=", "===="],
    "date": [
        "2026-03-04", "2026", "2026-03", "2024-02-29", "2026-02-29", "2026-13-01", "2026-3-4",
        "04/03/2026", "20260304", "0000-01-01", "2026-03-04T10:00:00Z",
    ],
    "dateTime": [
        "2026-03-04T10:00:00Z", "2026", "2026-03-04", "1999-12-31T23:59:59.999-05:00",
        "2099-01-01T00:00:00+14:00", "2026-03-04T10:00:00", "2026-03-04T10:00Z",
        "2026-03-04 10:00:00Z", "2026-04-31T10:00:00Z", "2026-03-04T24:00:00Z",
        "2026-03-04T10:00:00+15:00", "2026-03-04T10:00:00+0100", "tomorrow",
    ],
    "instant": [
        "2026-03-04T10:00:00Z", "2026-03-04T10:00:00.123456+01:00", "2026-03-04",
        "2026-03-04T10:00:00", "2026-02-30T10:00:00Z", "2026-03-04t10:00:00z",
    ],
    "time": ["08:30:00", "23:59:59", "08:30", "24:00:00", "08:30:00Z", "8:30:00"],
    "xhtml": [
        XHTML.format("A synthetic record"), XHTML.format("<p>One <b>two</b></p>"),
        XHTML.format("<table><tr><td>1</td></tr></table>"), XHTML.format(""), XHTML.format(" "),
        XHTML.format("<script>run()</script>"), XHTML.format('<p onclick="run()">Press</p>'),
        XHTML.format("<p>unclosed"), XHTML.format("<form>Fill in</form>"),
        XHTML.format("<p><p>nested</p></p>"), "<div>no namespace</div>", "plain text",
    ],
}

_MILLIGRAMS = {"value": 5, "unit": "mg", "system": UCUM, "code": "mg"}
_DAYS = {"value": 3, "unit": "days", "system": UCUM, "code": "d"}
COMPLEX = {
    "Address": [{"city": "Exampleton"}, {"use": "holiday"}],
    "Age": [{**_DAYS, "code": "a", "unit": "years"}, {**_DAYS, "value": -1}, {"value": 4}],
    "Annotation": [{"text": "Noted"}, {"authorString": "No text"}],
    "Attachment": [
        {"contentType": "text/plain", "data": "aGk="}, {"data": "aGk="},
        {"contentType": "text/plain", "data": "aGk=", "size": 9},
    ],
    "CodeableConcept": [{"text": "In words only"}, {"coding": [{"code": "no-system"}]}],
    "Coding": [{"system": "https://clinic.test/codes", "code": "a"}, {"display": "Words only"}],
    "ContactPoint": [{"system": "phone", "value": "555-0100"}, {"value": "555-0100"}],
    "Dosage": [{"text": "As directed"}, {"sequence": 1, "asNeededBoolean": True}],
    "Duration": [_DAYS, {"value": 3}, {"code": "d", "system": UCUM}],
    "HumanName": [{"family": "Synthetic"}, {"given": "not a list"}],
    "Identifier": [
        {"system": "https://clinic.test/ids", "value": "17"}, {"value": "17"},
        {"system": "local", "value": "17"}, {"system": "urn:ietf:rfc:3986", "value": "17"},
    ],
    "Meta": [{"versionId": "2"}, {"lastUpdated": "2026-03-04T10:00:00Z"}],
    "Money": [{"value": Number("9.50"), "currency": "EUR"}],
    "Narrative": [{"status": "generated", "div": div} for div in PRIMITIVES["xhtml"]],
    "Period": [
        {"start": "2026-03-01", "end": "2026-04-01"}, {"start": "2026-04-01", "end": "2026-03-01"},
        {"end": "2026-04-01T10:00:00Z"}, {"start": "2026-03-01", "end": "2026-03-01T10:00:00Z"},
    ],
    "Quantity": [_MILLIGRAMS, {"value": 5, "code": "mg"}, {**_MILLIGRAMS, "comparator": "<"}],
    "Range": [
        {"low": _MILLIGRAMS, "high": {**_MILLIGRAMS, "value": 10}},
        {"low": _MILLIGRAMS, "high": {**_MILLIGRAMS, "value": 1}}, {"low": _MILLIGRAMS},
    ],
    "Ratio": [{"numerator": _MILLIGRAMS, "denominator": _DAYS}, {"numerator": _MILLIGRAMS}],
    "Reference": [
        {"display": "Someone"}, {"reference": "Patient/p2"}, {"reference": "Practitioner/p3"},
        {"reference": "Goal/g1"}, {"identifier": {"value": "17"}}, {"type": "Patient"},
        {"type": "Device", "reference": "Patient/p2"},
    ],
    "Timing": [
        {"repeat": {"frequency": 2, "period": 1, "periodUnit": "d"}}, {"repeat": {"period": 1}},
        {"repeat": {"duration": -1, "durationUnit": "h"}}, {"repeat": {"offset": 30}},
    ],
}

ABSENT = {"url": CORE + "data-absent-reason", "valueCode": "unknown"}
EXTENSIONS = [
    ABSENT,
    {**ABSENT, "valueCode": "shy"},
    {"url": ABSENT["url"], "valueString": "unknown"},
    {"url": ABSENT["url"]},
    {"valueString": "no URL"},
    {"url": "relative", "valueString": "a"},
    {"url": "https://clinic.test/StructureDefinition/undefined", "valueString": "a"},
    {"url": CORE + "originalText", "valueString": "as it was said"},
    {"url": CORE + "rendering-style", "valueString": "font-weight: bold"},
    {"url": CORE + "patient-birthTime", "valueDateTime": "1961-05-04T10:00:00Z"},
    {"url": CORE + "request-doNotPerform", "valueBoolean": True},
    {"url": CORE + "task-replaces", "valueReference": {"reference": "Task/t0"}},
]

REFERENCES = [
    "Patient/p2", "Practitioner/p3", "Device/d1", "Goal/g1", "Bundle/b1", "DocumentReference/d1",
    "Task/t1", "Organization/o1", "Patient/p2/_history/3", "https://other.test/fhir/Patient/p2",
    "https://other.test/fhir/Goal/g1", "Patient?identifier=17", "Patient", "Patient/", "Patiens/p2",
    "patient/p2", "p2", "#missing", "#", "urn:uuid:" + UUID, "urn:oid:1.2.3.4.5", "Patient/p 2",
]
# fmt: on
