import pytest

from fhir_proposals.fhir.jsonio import dumps, loads, same
from fhir_proposals.fhir.xmlio import from_xml, to_xml
from tests.fhir.fhirpath.support import PATIENT
from tests.fhir.patch.support import op, patch

CHANGE = patch(op("replace", "Patient.name[0].family", valueString="Tëst"))
CHANGED = loads(dumps(PATIENT).replace('"Test"', '"Tëst"'))


@pytest.fixture
def files(tmp_path):
    def write(parameters=CHANGE, resource=None, encoding="utf-8"):
        paths = tmp_path / "a patient", tmp_path / "patch.json"
        paths[0].write_text(resource or dumps(PATIENT), encoding)
        paths[1].write_text(dumps(parameters, indent=2), encoding)
        return paths

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_patched_resource_is_printed_with_its_decimals_as_written(run, files, encoding):
    result = run("patch", *files(encoding=encoding))
    assert (result.exit_code, result.stderr) == (0, "")
    assert same(loads(result.stdout), CHANGED)


def test_xml_gives_xml_unless_another_format_is_asked_for(run, files):
    paths = files(resource=to_xml(PATIENT))
    assert same(from_xml(run("patch", *paths).stdout), CHANGED)
    assert loads(run("patch", *paths, "--format", "json-patch").stdout) == [
        {"op": "replace", "path": "/name/0/family", "value": "Tëst"}
    ]


def test_either_file_can_be_standard_input_but_not_both(run, files):
    assert same(loads(run("patch", files()[0], "-", input=dumps(CHANGE)).stdout), CHANGED)
    assert run("patch", "-", "-", input=dumps(CHANGE)).exit_code == 2


def test_every_fault_is_reported_with_its_line_and_nothing_is_printed(run, files):
    faulty = patch(op("delete", "Patient.nmae"), op("replace", "gender", valueCode="femal"))
    result = run("patch", *files(faulty))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "patch.json:13:11: `nmae` is not an element of Patient" in result.stderr
    assert "Did you mean `female`?" in result.stderr


def test_a_delete_that_matches_nothing_succeeds_and_says_so(run, files):
    result = run("patch", *files(patch(op("delete", "Patient.address"))))
    assert result.exit_code == 0
    assert same(loads(result.stdout), PATIENT)
    assert "matched nothing" in result.stderr


def test_bad_input_is_named(run, files, tmp_path):
    resource, parameters = files()
    assert "Give the resource first" in run("patch", parameters, resource).stderr
    assert run("patch", tmp_path / "missing.json", parameters).exit_code == 2
    unknown = run("patch", *files(resource='{"resourceType": "Patinet"}'))
    assert "a patient: " in unknown.stderr
    assert "Did you mean `Patient`?" in unknown.stderr
    assert "not a JSON Patch" in run("patch", *files([{"op": "remove", "path": "/id"}])).stderr
