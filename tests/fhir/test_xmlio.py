from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals.fhir.documents import parse
from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.jsonio import dumps, loads, same
from fhir_proposals.fhir.xmlio import from_xml, read_xml, to_xml
from fhir_proposals.fhir.xmlio.writer import NotRepresentable
from tests.conftest import EXAMPLES

XHTML = "http://www.w3.org/1999/xhtml"
AWKWARD = loads(r"""{
  "resourceType": "Patient", "id": "p",
  "text": {"status": "generated",
           "div": "<div xmlns=\"http://www.w3.org/1999/xhtml\" title='>'>ë&amp;<b></b><br/></div>"},
  "contained": [{"resourceType": "Organization", "id": "o", "active": false}],
  "extension": [{"id": "e", "url": "urn:x", "valueDecimal": 1.50}],
  "name": [{"given": ["A\n\t\"B\" <&>", null, "C"], "_given": [null, {"id": "g"}, null]}],
  "_birthDate": {"extension": [{"url": "urn:y", "valueCode": "unknown"}]},
  "multipleBirthInteger": 2
}""")
BODY = '<active value="true"/><gender value="male"/>'
XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'


def patient(body):
    return f'<Patient xmlns="http://hl7.org/fhir">\n{body}\n</Patient>'


def test_xml_reads_as_the_json_that_fhir_specifies():
    xml = patient(
        '<!-- note --><active value="true"/><name id="n"><given value="A"/>'
        '<given><extension url="urn:x"><valueDecimal value="0.10"/></extension></given></name>'
    )
    assert dumps(from_xml(xml)) == (
        '{"resourceType":"Patient","active":true,"name":[{"id":"n","given":["A",null],'
        '"_given":[null,{"extension":[{"url":"urn:x","valueDecimal":0.10}]}]}]}'
    )


def test_decimals_primitive_extensions_and_narrative_survive_a_round_trip():
    assert same(from_xml(to_xml(AWKWARD)), AWKWARD)


def test_every_valid_example_survives_a_round_trip():
    files = [
        f
        for folder in ("chart", "proposals", "records")
        for f in (EXAMPLES / folder).glob("*.json")
    ]
    assert len(files) > 20
    for file in files:
        resource = loads(file.read_bytes())
        assert same(from_xml(to_xml(resource)), resource), file.name


@given(
    st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"]) | st.sampled_from("\t\r\n<&\"'"))
)
def test_any_text_stays_text_for_another_parser_too(words):
    xml = to_xml({"resourceType": "Organization", "name": words})
    assert from_xml(xml)["name"] == words
    assert [child.get("value") for child in ElementTree.fromstring(xml)] == [words]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    resource = {"resourceType": "Basic", "text": {"div": f'<div xmlns="{XHTML}">Zoë\n</div>'}}
    assert from_xml(to_xml(resource).replace("\n", "\r\n").encode(encoding)) == resource


@pytest.mark.parametrize(
    ("before", "body", "rule"),
    [
        ("", '<gender value="male"/><active value="true"/>', "xml-order"),
        ('<?xml version="1.0" encoding="ISO-8859-1"?>', BODY, "xml-form"),
        ('<?xml version="2.0"?>', BODY, "xml-form"),
        ('<?xml-stylesheet href="a.xsl"?>', BODY, "xml-form"),
        ("", "<?note?>" + BODY, "xml-form"),
        ("", BODY.replace("<active", f'<active {XSI} xsi:schemaLocation="a b"'), "xml-form"),
    ],
)
def test_a_fault_that_loses_nothing_is_reported_but_does_not_stop_a_read(before, body, rule):
    xml = before + patient(body)
    assert [issue.rule for issue in read_xml(xml).issues] == [rule]
    expected = {"resourceType": "Patient", "active": True, "gender": "male"}
    assert from_xml(xml) == parse(xml).whole() == expected


def test_a_resource_with_no_content_is_invalid_in_xml():
    assert [issue.rule for issue in read_xml(patient("")).issues] == ["xml-form"]


def test_a_narrative_may_mix_a_prefix_with_the_default_namespace():
    xml = patient(f'<text xmlns:h="{XHTML}"><div xmlns="{XHTML}"><h:b>Hi</h:b></div></text>')
    assert from_xml(xml)["text"]["div"] == f'<div xmlns="{XHTML}"><b>Hi</b></div>'


def test_a_narrative_whose_prefix_is_declared_outside_it_stands_alone():
    xml = patient(f'<text xmlns:h="{XHTML}"><h:div><h:p>Hi</h:p></h:div></text>')
    assert from_xml(xml)["text"]["div"] == f'<div xmlns="{XHTML}"><p>Hi</p></div>'


@pytest.mark.parametrize(
    ("body", "rule", "hint"),
    [
        ('<active value="true"/><active value="false"/>', "xml-repeat", "Keep one"),
        ('<birthdate value="2000"/>', "xml-element", "<birthDate>"),
        ("<gender>male</gender>", "xml-text", 'value="..."'),
        ('<name family="A"/>', "xml-attribute", "<family value"),
        ('<active value="yes"/>', "xml-value", "true or false"),
        ('<multipleBirthInteger value="02"/>', "xml-value", "12"),
        ("<text><div>Hi</div></text>", "xml-namespace", XHTML),
        ("<contained><Basic/><Basic/></contained>", "xml-element", ""),
    ],
)
def test_a_fault_that_only_xml_can_have_is_reported_and_never_dropped(body, rule, hint):
    [issue] = read_xml(patient(body)).issues
    assert (issue.rule, issue.line) == (rule, 2)
    assert hint in issue.hint
    with pytest.raises(ParseError):
        from_xml(patient(body))


@pytest.mark.parametrize(
    ("xml", "rule"),
    [
        ('<!DOCTYPE a [<!ENTITY x "y">]>' + patient('<id value="&x;"/>'), "xml-doctype"),
        (patient('<id value="&nbsp;"/>'), "xml-syntax"),
        (patient("<name>")[:-5], "xml-syntax"),
        ("<Patient/>", "xml-namespace"),
        (patient("<extension>" * 100_000), "too-deep"),
        (patient(f'<text><div xmlns="{XHTML}">' + "<b>" * 1000), "too-deep"),
    ],
    ids=range(6),
)
def test_entities_and_broken_or_deep_xml_are_refused(xml, rule):
    with pytest.raises(ParseError) as caught:
        read_xml(xml)
    assert caught.value.rule == rule


@pytest.mark.parametrize(
    "members",
    [
        {"unknown": 1},
        {"name": {"family": "A"}},
        {"active": "true"},
        {"gender": "a\x00"},
        {"text": {"div": f'<div xmlns="{XHTML}"/></text><active value="true"/><text>'}},
    ],
)
def test_what_xml_cannot_hold_is_refused_and_not_left_out(members):
    with pytest.raises(NotRepresentable):
        to_xml({"resourceType": "Patient", **members})


@given(st.data())
def test_damaged_xml_gives_a_resource_or_a_parse_error(data):
    xml = to_xml(AWKWARD)
    start, other = (data.draw(st.integers(0, len(xml))) for _ in range(2))
    damaged = xml[:start] + xml[other : other + data.draw(st.integers(0, 40))] + xml[start + 1 :]
    try:
        found = read_xml(damaged).resource["resourceType"]
    except ParseError as error:
        found = error.rule
    assert found in ("Patient", "xml-syntax", "xml-namespace")
