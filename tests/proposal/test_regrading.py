import pickle

import pytest

from fhir_proposals import CannotRun, Checker, dumps, read_resource, validate, validate_files
from fhir_proposals.guide import bundled
from fhir_proposals.proposal.validation.regrading import Regrading
from tests.conftest import EXAMPLES
from tests.fhir.test_packages import NAMED

PROPOSAL = EXAMPLES / "proposals/dose-titration.json"
LOCAL = {"url": "https://clinic.test/ward", "valueString": "East"}
PATIENT = {"resourceType": "Patient", "gender": "femail", "contact": [{"gender": "mail"}]}


def errors(verdict):
    return [issue.path for issue in verdict.issues if issue.is_error and issue.rule == "binding"]


@pytest.fixture
def messages(tmp_path):
    def written(text):
        (tmp_path / "messages.yaml").write_text(text)
        return tmp_path / "messages.yaml"

    return written


@pytest.mark.parametrize(
    ("narrowed", "left"),
    [
        ("", []),
        ("path: Patient.contact", ["Patient.gender"]),
        ("path: 'Patient.contact[0].gender'", ["Patient.gender"]),
        ("path: Patient.gend", ["Patient.gender", "Patient.contact[0].gender"]),
        ("message: femail", ["Patient.contact[0].gender"]),
        ("\n\tmessage: femail", ["Patient.contact[0].gender"]),
    ],
)
def test_an_entry_covers_its_rule_where_its_path_and_message_fit(messages, narrowed, left):
    file = messages(f"- rule: binding\n  severity: ignore\n  {narrowed}")
    verdict = Checker(messages=file).check(PATIENT)
    assert (errors(verdict), verdict.suppressed) == (left, 2 - len(left))


def test_the_command_lowers_raises_and_counts_what_it_left_out(run, messages):
    file = messages(
        "- {rule: binding, path: Patient.gender, severity: warning}\n"
        "- {rule: binding, severity: ignore}\n- {rule: pat-1, severity: information}"
    )
    result = run("validate", "-", "--messages", file, input=dumps(PATIENT))
    assert result.exit_code == 0
    assert "warning  binding  Patient.gender" in result.stdout
    assert "Suppressed: 1 issue" in result.stdout
    file = messages("- {rule: terminology-unchecked, severity: error}")
    result = run("validate", PROPOSAL, "--messages", file)
    assert (result.exit_code, "error  terminology-unchecked" in result.stdout) == (1, True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("- {rule: binding, severity: ignore}\n- {rule: cp-pin, severity: warning}", ":2: cp-pin"),
        ("- {rule: limit, severity: ignore}", "stopped early"),
        ("- {rule: '*', severity: ignore}", "needs one `rule`"),
        ("- {rule: binding, severity: off}", "is one of"),
        ("- {rule: binding, severity: ignore, pth: A}", "Did you mean `path`"),
        ("- {rule: binding, severity: ignore, path: }", "one value"),
        ("- {rule: binding, severity: ignore, path: patient.gender}", "is an element"),
        ("rule: binding", "must be a list"),
        ("- rule: [", "not YAML"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(messages, text, words):
    with pytest.raises(CannotRun, match=words):
        Checker(messages=messages(text))


def ignoring(verdict):
    rules = {issue.rule for issue in verdict.issues} - bundled().rules.keys()
    return Checker(messages=[Regrading(rule, "ignore") for rule in rules])


@pytest.mark.parametrize("nested", [False, True])
def test_what_the_guides_profiles_demand_through_general_rules_stands(nested):
    resource = {**read_resource(PROPOSAL), "type": "batch"}
    if nested:
        resource["meta"]["profile"] = [bundled().url("ChangeProposalBundle")]
        resource = {
            "resourceType": "Parameters",
            "parameter": [{"name": "a", "resource": resource}],
        }
    before = validate(resource)
    faults = [issue for issue in before.issues if issue.is_error]
    assert {issue.rule for issue in faults} - bundled().rules.keys()
    assert [issue for issue in ignoring(before).check(resource).issues if issue.is_error] == faults


def test_a_clinical_resource_in_a_proposal_is_the_users_to_regrade():
    proposal = read_resource(PROPOSAL)
    [new] = [e["resource"] for e in proposal["entry"] if e["request"]["method"] == "POST"][:1]
    new["extension"] = [LOCAL]
    entry = Regrading("extension-unknown", "warning", f"{new['resourceType']}.extension")
    assert not validate(proposal).valid
    assert Checker(messages=[entry]).check(proposal).valid


@pytest.mark.parametrize(
    ("key", "prefix", "status"),
    [
        ("extension", "https://clinic.test/", 0),
        ("extension", "https://other.test/", 1),
        ("modifierExtension", "https://clinic.test/", 1),
        ("extension", "", 2),
    ],
)
def test_unknown_extensions_are_allowed_by_prefix_but_never_as_modifiers(run, key, prefix, status):
    patient = dumps({"resourceType": "Patient", key: [LOCAL]})
    assert run("validate", "-", "--allow-extension", prefix, input=patient).exit_code == status


def test_a_prefix_does_not_hide_a_misspelt_extension_of_the_guide():
    checker = Checker(allow_extensions=["https://", "http://"])
    verdict = checker.check(read_resource(EXAMPLES / "invalid/cp-extension-url.json"))
    assert [issue.rule for issue in verdict.issues if issue.is_error] == ["cp-extension-url"]


def test_a_pickled_checker_takes_its_files_along_and_is_compiled_once(tmp_path, messages):
    (tmp_path / "named.json").write_text(dumps(NAMED))
    file = messages("- {rule: binding, severity: ignore}")
    checker = Checker(None, tmp_path / "named.json", messages=file, allow_extensions=[LOCAL["url"]])
    patient = {**PATIENT, "extension": [LOCAL]}
    verdict, sent = checker.check(patient, ["named"]), pickle.dumps(checker)
    file.unlink()
    (tmp_path / "named.json").unlink()
    assert pickle.loads(sent).check(patient, ["named"]) == verdict
    assert pickle.loads(sent) is pickle.loads(sent)


def test_one_path_serves_for_a_list_and_a_wrong_type_is_named(tmp_path):
    (tmp_path / "named.json").write_text(dumps(NAMED))
    assert not validate({"resourceType": "Patient"}, ["named"], definitions=tmp_path).valid
    assert [verdict.valid for verdict in validate_files(str(PROPOSAL), igs=tmp_path)] == [True]
    for argument in ("guide", "definitions", "terminology", "messages"):
        with pytest.raises(TypeError, match=argument):
            Checker(**{argument: 7})
