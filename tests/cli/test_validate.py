import json
from xml.etree import ElementTree

import pytest

from fhir_proposals import dumps, read_resource, validate, validate_files
from fhir_proposals.guide import bundled, load
from fhir_proposals.publish.package import package_bytes
from tests.conftest import EXAMPLES
from tests.fhir.test_packages import NAMED

PROPOSAL = EXAMPLES / "proposals/dose-titration.json"
UNPINNED = EXAMPLES / "invalid/cp-pin.json"


def test_a_valid_proposal_names_its_profile_and_what_went_unchecked(run):
    result = run("validate", PROPOSAL)
    assert result.exit_code == 0
    assert "valid against ChangeProposalBundle" in result.stdout
    assert "not checked against http://loinc.org" in result.stdout


def test_a_fault_has_its_file_line_rule_path_fix_and_link(run):
    result = run("validate", UNPINNED)
    line = next(
        n for n, text in enumerate(UNPINNED.read_text().split("\n"), 1) if '"request"' in text
    )
    head, sentence, fix = result.stdout.splitlines()[:3]
    assert result.exit_code == 1
    assert head == f"{UNPINNED}:{line}:7  error  cp-pin  Bundle.entry[0].request"
    assert sentence.strip() == bundled().rules["cp-pin"].sentence
    assert '"ifMatch"' in fix
    assert fix.endswith(bundled().link("cp-pin"))


@pytest.mark.parametrize(
    ("content", "rule"),
    [
        (b"hello", "json-syntax"),
        (b"", "json-syntax"),
        (PROPOSAL.read_bytes()[:500], "json-syntax"),
        (b'{"resourceType": "Patient", "active": true, "active": false}', "json-duplicate-key"),
        (b"[]", "not-a-resource"),
        (b'{"resourceType": "Patiant"}', "resource-type"),
        (b"<html><body>Sign in</body></html>", "xml-namespace"),
        (bytes(range(256)), "encoding"),
    ],
    ids=range(8),
)
@pytest.mark.parametrize("form", ["text", "json", "sarif", "junit"])
def test_unreadable_content_is_invalid_in_every_format(run, content, rule, form):
    result = run("validate", "-", "--format", form, input=content)
    assert result.exit_code == 1
    assert rule in result.stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.json"], "no file or folder missing.json"),
        ([PROPOSAL, "--profile", "nope"], "no profile 'nope'"),
        ([PROPOSAL, "--profile", PROPOSAL], "not a profile"),
        ([PROPOSAL, "--ig", "missing.tgz"], "Cannot read missing.tgz"),
        (["."], "no JSON, XML or NDJSON file"),
    ],
)
def test_what_cannot_run_exits_2_and_prints_no_result(run, arguments, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run("validate", "--format", "sarif", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


def test_the_wrong_resource_type_for_a_profile_is_invalid(run):
    result = run("validate", PROPOSAL, "--profile", "ChangeProposalReviewTask")
    assert result.exit_code == 1
    assert "profile of Task, but this is a Bundle" in result.stdout


def test_a_profile_may_be_a_file_with_only_a_differential(run, tmp_path):
    (tmp_path / "my profile.json").write_text(dumps(NAMED))
    result = run(
        "validate",
        "-",
        "--profile",
        tmp_path / "my profile.json",
        input='{"resourceType":"Patient"}',
    )
    assert result.exit_code == 1
    assert "invalid against named" in result.stdout


@pytest.mark.parametrize(
    ("paths", "kind"), [([UNPINNED], "OperationOutcome"), ([UNPINNED, PROPOSAL], "Bundle")]
)
def test_json_output_is_itself_valid_fhir(run, paths, kind):
    output = json.loads(run("validate", "--format", "json", *paths).stdout)
    assert output["resourceType"] == kind
    assert [issue for issue in validate(output).issues if issue.is_error] == []


def test_sarif_and_junit_hold_each_finding_and_keep_text_as_text(run, tmp_path):
    odd = tmp_path / "a <b> & ü.json"
    odd.write_text('{"resourceType": "Patient",\n"</failure>\\u001b[2J": 1}')
    [log] = json.loads(run("validate", "--format", "sarif", odd, UNPINNED).stdout)["runs"]
    errors = [result for result in log["results"] if result["level"] == "error"]
    assert [result["ruleId"] for result in errors] == ["unknown-element", "cp-pin"]
    place = errors[0]["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == (odd.as_uri(), 2)
    [pin] = [rule for rule in log["tool"]["driver"]["rules"] if rule["id"] == "cp-pin"]
    assert pin["helpUri"] == bundled().link("cp-pin")
    assert pin["shortDescription"]["text"] == bundled().rules["cp-pin"].sentence

    suites = ElementTree.fromstring(run("validate", "--format", "junit", odd, PROPOSAL).stdout)
    assert (suites.get("tests"), suites.get("failures")) == ("2", "1")
    assert suites.find(".//testcase[failure]").get("name") == str(odd)
    assert "\x1b" not in run("validate", odd).stdout


def test_sarif_makes_no_placeholder_or_link_of_the_datas_text(run):
    patient = dumps({"resourceType": "Patient", "gender": "{0} [a](b)"})
    log = json.loads(run("validate", "--format", "sarif", "-", input=patient).stdout)
    assert log["$schema"].endswith("sarif-schema-2.1.0.json")
    assert r"{{0}} \[a\](b)" in log["runs"][0]["results"][0]["message"]["text"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_ndjson_is_judged_line_by_line(run, tmp_path, encoding):
    good, bad = dumps(read_resource(PROPOSAL)), dumps(read_resource(UNPINNED))
    (tmp_path / "a.ndjson").write_bytes(f"{good}\r\n\r\n{bad}\r\n{{\r\n{good}".encode(encoding))
    verdicts = list(validate_files([tmp_path]))
    assert [(v.line, v.valid) for v in verdicts] == [(1, True), (3, False), (4, False), (5, True)]
    assert verdicts[1].issues[0].line == 3
    assert "4 resources: 2 valid, 2 invalid" in run("validate", tmp_path).stdout


def test_several_processes_give_the_verdicts_that_one_gives(tmp_path):
    lines = [dumps(read_resource(file)) for file in (PROPOSAL, PROPOSAL, UNPINNED)]
    (tmp_path / "a.ndjson").write_text("\n".join(lines * 130))
    assert (tmp_path / "a.ndjson").stat().st_size > 2**20
    assert list(validate_files([tmp_path], workers=2)) == list(validate_files([tmp_path]))


@pytest.mark.parametrize(
    "example", [e for e in bundled().examples if e.given], ids=lambda e: e.breaks
)
def test_a_record_is_held_against_its_proposal_in_either_order(example):
    record, proposal = EXAMPLES / example.path, EXAMPLES / example.given
    [alone] = validate_files([record])
    assert alone.valid
    assert "unchecked" in [issue.rule for issue in alone.issues]
    for files in ([record, proposal], [proposal, record]):
        errors = [(v.name, i.rule) for v in validate_files(files) for i in v.issues if i.is_error]
        assert errors == [(str(record), example.breaks)]


def test_a_task_is_paired_with_the_one_proposal_that_has_no_id_yet(tmp_path):
    proposal = read_resource(PROPOSAL)
    del proposal["id"]
    task = {
        **read_resource(EXAMPLES / "records/task-pending-review.json"),
        "description": "Harmless",
    }
    for name, resource in (("p", proposal), ("t", task)):
        (tmp_path / f"{name}.json").write_text(dumps(resource))
    assert "cpt-description" in [i.rule for v in validate_files([tmp_path]) for i in v.issues]


def test_the_guides_package_under_another_canonical_brings_all_of_its_checks(run, tmp_path):
    ours, theirs = bundled().canonical, "https://clinic.test/ig"
    package = tmp_path / "package.tgz"
    package.write_bytes(package_bytes(load(canonical=theirs)))

    def validated(example, *options):
        text = (EXAMPLES / example).read_text(encoding="utf-8").replace(ours, theirs)
        return run("validate", "-", "--ig", package, *options, input=text)

    assert validated("proposals/dose-titration.json").exit_code == 0
    broken = validated("invalid/cp-patch-path.json", "--profile", "ChangeProposalBundle")
    assert broken.exit_code == 1
    assert f"{theirs}/conformance.html#cp-patch-path" in broken.stdout
