import json
import shutil

import pytest

from fhir_proposals.fhir.documents import read_resource
from fhir_proposals.fhir.memory import MemoryStore
from fhir_proposals.fhir.xmlio import to_xml
from fhir_proposals.store.sandbox import Sandbox
from tests.conftest import EXAMPLES

CHART = EXAMPLES / "chart"
TITRATION = EXAMPLES / "proposals" / "dose-titration.json"


def planned(run, *arguments, **options):
    result = run("plan", *arguments, "--format", "json", **options)
    return result.exit_code, json.loads(result.stdout)


def outcomes(view):
    return [entry["outcome"] for entry in view["entries"]]


@pytest.mark.parametrize(
    "file", sorted((EXAMPLES / "proposals").glob("*.json")), ids=lambda f: f.stem
)
def test_every_example_proposal_plans_with_nothing_to_check(run, file):
    code, view = planned(run, file, "--chart", CHART)
    flags = [flag for holder in (view, *view["entries"]) for flag in holder["flags"]]
    assert (code, [flag for flag in flags if flag["severity"] != "information"]) == (0, [])


def test_every_format_shows_the_same_view(run):
    _, view = planned(run, TITRATION, "--chart", CHART)
    assert outcomes(view) == ["update", "create", "create", "update"]
    for output_format in ("text", "html"):
        shown = run("plan", TITRATION, "--chart", CHART, "--format", output_format).stdout
        assert "Lisinopril: dose 10 mg → 20 mg" in shown
        assert view["view"] in shown
        assert "\x1b" not in shown


def test_xml_on_standard_input_gives_the_same_view(run):
    xml = to_xml(read_resource(TITRATION))
    assert planned(run, "-", "--chart", CHART, input=xml) == planned(
        run, TITRATION, "--chart", CHART
    )


def test_a_conflict_exits_1(run, tmp_path):
    chart = shutil.copytree(CHART, tmp_path / "ward chart")
    stopped = json.loads((chart / "MedicationRequest-lisinopril.json").read_text(encoding="utf-8"))
    stopped |= {"status": "stopped", "meta": {**stopped["meta"], "versionId": "3"}}
    (chart / "stopped.json").write_text(json.dumps(stopped))
    code, view = planned(run, TITRATION, "--chart", chart)
    assert (code, outcomes(view)[0], view["entries"][0]["reason"]) == (1, "conflict", "modifier")


def test_a_denial_exits_1_and_a_faulty_policy_exits_2(run, tmp_path):
    policy = tmp_path / "policy.yaml"
    policy.write_text("version: 1\nallow: [{types: Goal, actions: update}]\n")
    code, view = planned(run, TITRATION, "--chart", CHART, "--policy", policy)
    assert (code, outcomes(view)) == (1, ["denied", "denied", "denied", "update"])
    policy.write_text("version: 1\nallow: [{types: Gaol, actions: update}]\n")
    result = run("plan", TITRATION, "--chart", CHART, "--policy", policy)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "policy.yaml:2: " in result.stderr


def test_a_server_gives_the_same_view_as_its_folder_and_is_not_written_to(run, monkeypatch):
    sandbox = Sandbox(MemoryStore.from_folder(CHART))
    records = sandbox.store.resources()
    monkeypatch.setattr("fhir_proposals.cli.options.connect", lambda url: sandbox.client())
    drift = EXAMPLES / "proposals" / "overnight-drift.json"
    for file in (TITRATION, drift):
        assert planned(run, file, "--server", "sandbox") == planned(run, file, "--chart", CHART)
    assert sandbox.store.resources() == records


@pytest.mark.parametrize(
    ("arguments", "code", "says"),
    [
        ([TITRATION], 2, "--chart DIR or --server URL"),
        ([TITRATION, "--chart", CHART, "--server", "x"], 2, "--chart DIR or --server URL"),
        ([TITRATION, "--chart", CHART / "none"], 2, "none"),
        (["none.json", "--chart", CHART], 2, "none.json"),
        ([TITRATION, "--chart", CHART, "--policy", "none.yaml"], 2, "none.yaml"),
        ([TITRATION, "--chart", CHART, "--profile", "None"], 2, "None"),
        ([CHART / "Patient-amara.json", "--chart", CHART], 1, "Bundle"),
    ],
)
def test_bad_input_gets_a_message_and_the_right_exit_code(run, arguments, code, says):
    result = run("plan", *arguments)
    assert result.exit_code == code
    assert says in result.output
