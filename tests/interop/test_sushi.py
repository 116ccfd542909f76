"""SUSHI compiles the committed FSH to the resources that our generator emits."""

import pytest

from fhir_proposals.fhir.jsonio import Number, loads
from fhir_proposals.guide import load
from fhir_proposals.proposal.examples import read_examples
from fhir_proposals.publish.fsh import to_fsh
from tests.conftest import ROOT
from tests.interop.harness.sushi import run_sushi

GUIDE = load()
*ARTIFACTS, CONTENTS = GUIDE.resources
EXAMPLES = read_examples(GUIDE)
VALID_EXAMPLES = [EXAMPLES[example.path] for example in GUIDE.examples if not example.breaks]


def name(resource):
    return f"{resource['resourceType']}/{resource['id']}"


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    return run_sushi(ROOT, tmp_path_factory.mktemp("sushi"))


def test_sushi_has_no_error_and_warns_only_that_it_cannot_look_for_updates(compiled):
    assert (compiled.errors, compiled.warnings) == (0, 1), compiled.log
    assert "warn  Unable to determine the latest version of sushi" in compiled.log


def test_sushi_makes_our_resources_and_no_others(compiled):
    assert set(compiled.resources) == set(map(name, [*GUIDE.resources, *VALID_EXAMPLES]))


@pytest.mark.parametrize("resource", ARTIFACTS + VALID_EXAMPLES, ids=name)
def test_the_resource_is_equal_but_for_the_snapshot_which_sushi_leaves_out(resource, compiled):
    # `==` takes 0.90 for 0.9. SUSHI keeps the value of a decimal, and not its trailing zeros.
    expected = {key: value for key, value in resource.items() if key != "snapshot"}
    assert compiled.resources[name(resource)] == expected


def test_the_implementation_guide_has_our_identity_and_lists_the_same_resources(compiled):
    theirs = compiled.resources[name(CONTENTS)]
    identity = CONTENTS.keys() - {"definition"}
    assert {key: theirs.get(key) for key in identity} == {key: CONTENTS[key] for key in identity}
    assert theirs["definition"]["resource"] == CONTENTS["definition"]["resource"]


AWKWARD = {
    "resourceType": "Patient",
    "id": "awkward",
    "contained": [{"resourceType": "Organization", "id": "o", "name": "// not a comment"}],
    "extension": [{"url": "https://clinic.test/x", "valueDecimal": Number("-1.5e-7")}],
    "name": [
        {
            "text": 'A "quote", \\n, \\u0041, \\, a\nline, \u201ccurly\u201d, 血圧 🙂 /* and */ #x',
            "given": ["One", None],
            "_given": [None, {"extension": [{"url": "https://clinic.test/x", "valueCode": "a b"}]}],
        }
    ],
    "birthDate": "1961",
    "_birthDate": {"id": "b"},
    "maritalStatus": {"coding": [{"system": "https://clinic.test/c#d", "code": 'a#"b'}]},
    "communication": [
        {"language": {"coding": [{"system": "https://clinic.test/c", "code": "a b"}]}}
    ],
    "managingOrganization": {"reference": "#o"},
}
OFFICIAL = [
    "Bundle-bundle-transaction",
    "CarePlan-example",
    "MedicationRequest-medrx0302",
    "Observation-blood-pressure",
    "Questionnaire-3141",
    "Task-example1",
]


def without_narrative(value):
    """SUSHI rewrites the white space of XHTML."""
    if isinstance(value, dict):
        return {key: without_narrative(item) for key, item in value.items() if key != "div"}
    return list(map(without_narrative, value)) if isinstance(value, list) else value


def test_resources_unlike_our_examples_survive_the_trip_too(official_examples, tmp_path):
    resources = [
        AWKWARD,
        *(loads((official_examples / f"{n}.json").read_bytes()) for n in OFFICIAL),
    ]
    project = tmp_path / "project"
    (project / "input/fsh").mkdir(parents=True)
    (project / "sushi-config.yaml").write_text(
        "{canonical: 'https://clinic.test', fhirVersion: 4.0.1, FSHOnly: true, status: draft,"
        " instanceOptions: {setId: standalone-only}}"
    )
    fsh = "\n".join(to_fsh(resource, GUIDE.definitions) for resource in resources)
    (project / "input/fsh/all.fsh").write_text(fsh, encoding="utf-8")

    compiled = run_sushi(project, tmp_path / "scratch")

    assert compiled.errors == 0, compiled.log
    for resource in resources:
        assert without_narrative(compiled.resources[name(resource)]) == without_narrative(resource)
