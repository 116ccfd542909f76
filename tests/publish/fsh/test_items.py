"""The FSH of single resources. tests/interop/test_sushi.py compiles it."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.jsonio import Number
from fhir_proposals.publish.fsh import to_fsh
from fhir_proposals.publish.fsh.syntax import string


@given(st.text(st.characters(codec="utf-8") | st.sampled_from('"\\\n\r\t\u201c')))
def test_any_text_becomes_one_line_that_reads_back_as_that_text(text):
    literal = string(text)
    assert not {"\n", "\r", "\u201c"} & set(literal)
    # FSH's escapes are a subset of JSON's.
    assert json.loads(literal, strict=False) == text


def test_an_instance_uses_the_short_forms_and_keeps_a_decimal_as_written():
    observation = {
        "resourceType": "Observation",
        "id": "o",
        "contained": [{"resourceType": "Patient", "id": "p"}],
        "status": "final",
        "code": {"coding": [{"system": "http://loinc.org", "code": "2160-0", "display": "C"}]},
        "subject": {"reference": "#p"},
        "valueQuantity": {
            "value": Number("0.90"),
            "system": "http://unitsofmeasure.org",
            "code": "mg/dL",
        },
        "note": [{"authorString": "A", "text": "B"}],
    }
    assert to_fsh(observation, core()).splitlines() == [
        "Instance: Observation-o",
        "InstanceOf: Observation",
        "Usage: #example",
        '* id = "o"',
        "* contained[0] = Observation-o-1",
        "* status = #final",
        '* code = http://loinc.org#2160-0 "C"',
        '* subject.reference = "#p"',
        "* valueQuantity = 0.90 'mg/dL'",
        "* note[0]",
        '  * authorString = "A"',
        '  * text = "B"',
        "",
        "Instance: Observation-o-1",
        "InstanceOf: Patient",
        "Usage: #inline",
        '* id = "p"',
    ]


def test_an_element_that_r4_lacks_is_refused_and_not_dropped():
    with pytest.raises(Refused, match=r"Patient\.colour"):
        to_fsh({"resourceType": "Patient", "colour": "blue"}, core())
