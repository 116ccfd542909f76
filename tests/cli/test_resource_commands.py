"""`fhirpath`, `convert` and `snapshot`."""

import json

import pytest

from fhir_proposals import dumps, from_xml, loads, read_resource, to_xml
from fhir_proposals.fhir.definitions import CORE_BASE
from tests.conftest import EXAMPLES
from tests.fhir.test_packages import BORN, NAMED
from tests.fhir.test_snapshot import profile

PATIENT = {
    "resourceType": "Patient",
    "name": [{"given": ["Ada", "Two\nlines"]}],
    "_birthDate": {"id": "b"},
}


@pytest.mark.parametrize(
    ("expression", "lines"),
    [
        ("name.given", ["Ada", r"Two\nlines"]),
        ("Patient.name.given.count() > 1", ["true"]),
        ("name.where(given = %who)", []),
        ("name.given.where($this = %who)", ["Ada"]),
        ("1.50 | @2024-02 | 4 'mg'", ["1.50", "2024-02", "4 'mg'"]),
        ("birthDate", ['{"id":"b"}']),
    ],
)
@pytest.mark.parametrize("write", [dumps, to_xml])
def test_fhirpath_prints_a_line_for_each_result(run, write, expression, lines):
    result = run("fhirpath", expression, "-", "--var", "who=Ada", input=write(PATIENT))
    assert (result.exit_code, result.stdout.splitlines()) == (0, lines)


def test_fhirpath_gives_types_and_places_as_json(run):
    result = run("fhirpath", "name.given[0] | 2", "-", "--format", "json", input=dumps(PATIENT))
    assert json.loads(result.stdout) == [
        {"type": "string", "path": "Patient.name[0].given[0]", "value": "Ada"},
        {"type": "System.Integer", "value": 2},
    ]


@pytest.mark.parametrize(("expression", "words"), [("name.gven", "given"), ("name.(", "character")])
def test_a_mistyped_expression_is_an_error_and_not_an_empty_result(run, expression, words):
    result = run("fhirpath", expression, "-", input=dumps(PATIENT))
    assert (result.exit_code, result.stdout) == (1, "")
    assert words in result.stderr


GENDERS = "'http://hl7.org/fhir/ValueSet/administrative-gender'"
IS_PATIENT = "conformsTo('http://hl7.org/fhir/StructureDefinition/Patient')"


def narrative(inner):
    return {"text": {"div": f'<div xmlns="http://www.w3.org/1999/xhtml">{inner}</div>'}}


@pytest.mark.parametrize(
    ("expression", "sound", "faulty"),
    [
        (f"gender.memberOf({GENDERS})", {"gender": "female"}, {"gender": "femail"}),
        (IS_PATIENT, {"gender": "female"}, {"gender": "femail"}),
        ("text.`div`.htmlChecks()", narrative("Ada"), narrative("<script>a</script>")),
    ],
)
def test_fhirpath_has_the_functions_that_need_a_validator(run, expression, sound, faulty):
    patients = (dumps({"resourceType": "Patient", **each}) for each in (sound, faulty))
    answers = [run("fhirpath", expression, "-", input=each).stdout for each in patients]
    assert answers == ["true\n", "false\n"]


def test_fhirpath_needs_a_profile_loaded_to_say_what_conforms_to_it(run, tmp_path):
    (file := tmp_path / "named.json").write_text(dumps(NAMED))
    asking = ("fhirpath", f"conformsTo('{NAMED['url']}')", "-")
    nameless = dumps({"resourceType": "Patient"})
    assert run(*asking, input=nameless).exit_code == 1
    assert run(*asking, "--ig", file, input=nameless).stdout == "false\n"


def test_convert_goes_to_the_other_format_and_back_with_every_digit(run):
    file = EXAMPLES / "proposals/dose-titration.json"
    xml = run("convert", file).stdout
    assert xml.startswith("<?xml")
    assert loads(run("convert", "-", input=xml).stdout) == read_resource(file)
    weight = '{"resourceType": "Observation", "valueQuantity": {"value": 1.50}}'
    assert '"value": 1.50' in run("convert", "-", "--format", "json", input=weight).stdout


@pytest.mark.parametrize(
    "content",
    [
        '{"resourceType": "Patient", "nickname": "A"}',
        '<Patient xmlns="http://hl7.org/fhir"><nickname value="A"/></Patient>',
    ],
)
def test_convert_drops_nothing(run, content):
    result = run("convert", "-", input=content)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "nickname" in result.stderr


def test_snapshot_lays_a_profile_over_a_base_from_ig(run, tmp_path):
    (tmp_path / "named.json").write_text(dumps(NAMED))
    made = from_xml(run("snapshot", "-", "--ig", tmp_path, input=to_xml(BORN)).stdout)
    least = {element["id"]: element["min"] for element in made["snapshot"]["element"]}
    assert [least[f"Patient.{name}"] for name in ("name", "birthDate", "gender")] == [1, 1, 0]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (BORN, NAMED["url"]),
        (profile("Patient", {"path": "Patient.nickname", "min": 1}), "Patient.nickname"),
        *(
            (profile("Patient", {"path": f"Patient.{name}", **misfit}), f"Patient.{name}: ")
            for name, misfit in [
                ("gender", {"fixedString": "a"}),
                (
                    "gender",
                    {"binding": {"strength": "example", "valueSet": "https://clinic.test/v"}},
                ),
                ("name", {"type": [{"code": "HumanName", "profile": [CORE_BASE + "Address"]}]}),
                (
                    "link.other",
                    {"type": [{"code": "Reference", "targetProfile": [CORE_BASE + "Flag"]}]},
                ),
            ]
        ),
        (PATIENT, "not a StructureDefinition"),
    ],
)
def test_snapshot_names_what_does_not_fit(run, content, words):
    result = run("snapshot", "-", input=dumps(content))
    assert (result.exit_code, result.stdout) == (1, "")
    assert words in result.stderr
