import re
import tarfile
from base64 import b64decode

import pytest

from fhir_proposals.fhir.fhirpath import evaluate
from fhir_proposals.fhir.jsonio import dumps, loads
from fhir_proposals.fhir.patch import apply_patch
from fhir_proposals.guide import bundled, load
from fhir_proposals.proposal.chart import folder_chart
from fhir_proposals.proposal.digest import digest, plan_digest
from fhir_proposals.proposal.examples import read_examples
from fhir_proposals.proposal.planner import plan
from fhir_proposals.proposal.portable import digest_of_plan
from fhir_proposals.proposal.validation import validate
from tests.conftest import EXAMPLES, ROOT

GUIDE = bundled()
VALID = [example for example in GUIDE.examples if not example.breaks]
FAILING = [example for example in GUIDE.examples if example.breaks]
TASKS = ("ChangeProposalReviewTask", "ChangeProposalHostedTask")
OUTCOMES = {
    "dose-titration": "update create create update",
    "disenrolment": "update update delete delete",
    "copilot-edit": "update",
    "follow-up": "create",
    "follow-up-revised": "create",
    "statin-increase": "update create",
    "statin-switch": "update create create",
    "overnight-drift": "rebase",
}


def by_path(example):
    return example.path


def of_profile(examples, profile):
    kin = TASKS if profile in TASKS else (profile,)
    return [examples[example.path] for example in VALID if example.profile in kin]


def test_every_file_is_listed():
    folders = {example.path.partition("/")[0] for example in GUIDE.examples}
    files = {f"{name}/{file.name}" for name in folders for file in (EXAMPLES / name).iterdir()}
    history = {"chart/MedicationRequest-lisinopril.v1.json"}
    assert files - history == {example.path for example in GUIDE.examples}


@pytest.mark.parametrize("example", VALID, ids=by_path)
def test_a_valid_example_is_recognised_and_breaks_no_rule(examples, example):
    verdict = validate(examples[example.path])
    assert [i for i in verdict.issues if i.is_error or i.rule in GUIDE.rules] == []
    assert not example.profile or GUIDE.url(example.profile) in verdict.profiles


@pytest.mark.parametrize("example", FAILING, ids=by_path)
def test_a_failing_example_breaks_its_rule_and_no_other(run, example):
    paths = [EXAMPLES / path for path in (example.path, example.given) if path]
    result = run("validate", *paths)
    reported = re.findall(r"  (?:error|warning)  (cp\S+)", result.stdout)
    assert reported == [example.breaks]
    assert result.exit_code == (GUIDE.rules[example.breaks].severity == "error")


@pytest.mark.parametrize("example", FAILING, ids=by_path)
def test_a_fault_is_one_error(examples, example):
    errors = [i.rule for i in validate(examples[example.path]).issues if i.is_error]
    assert errors == ([example.breaks] if example.path.startswith("invalid/") else [])


def test_there_is_a_task_in_every_state(examples):
    tasks = of_profile(examples, "ChangeProposalReviewTask")
    assert {GUIDE.lifecycle.state_of(task) for task in tasks} == set(GUIDE.lifecycle.states)


def selector(element, elements):
    """FHIRPath for an element, with each slice picked by its extension or its pattern."""
    steps, element_id = [], ""
    for step in element["id"].split("."):
        element_id = f"{element_id}.{step}".lstrip(".")
        steps.append(step.partition(":")[0].removesuffix("[x]"))
        if ":" not in step:
            continue
        sliced = elements[element_id.rpartition(":")[0]]
        by = sliced["slicing"]["discriminator"][0]["path"]
        if by == "url":
            steps.append(f"where(url = '{elements[element_id]['type'][0]['profile'][0]}')")
        else:
            marked = elements[element_id if by == "$this" else f"{element_id}.{by}"]
            pattern = next(value for key, value in marked.items() if key.startswith("pattern"))
            code = pattern if isinstance(pattern, str) else code_of(pattern)
            steps.append(f"where('{code}' in ({by} | {by}.descendants()))")
    return ".".join(steps)


def code_of(pattern):
    return pattern.get("code") or pattern["coding"][0]["code"]


@pytest.mark.parametrize("profile", GUIDE.profiles)
def test_the_examples_show_every_must_support_element(examples, profile):
    snapshot = GUIDE.definitions.structure(GUIDE.url(profile))["snapshot"]["element"]
    elements = {element["id"]: element for element in snapshot}
    # A slice inherits the flags of what it slices, where they are already shown.
    own = [e for e in snapshot if e.get("mustSupport") and "entry:patch." not in e["id"]]
    instances = of_profile(examples, profile)
    shown = [e for e in own if any(evaluate(selector(e, elements), r) for r in instances)]
    assert [e["id"] for e in shown] == [e["id"] for e in own] != []


def test_the_examples_show_every_extension(examples):
    written = dumps([examples[example.path] for example in VALID])
    assert [name for name in GUIDE.extensions if f'"{GUIDE.url(name)}"' not in written] == []


@pytest.mark.parametrize("canonical", [None, "https://guides.test/ig"])
def test_each_record_carries_the_real_digest_of_its_proposal(canonical):
    guide = load(canonical=canonical) if canonical else GUIDE
    examples = read_examples(guide)
    proposals = {f"Bundle/{b['id']}": b for b in of_profile(examples, "ChangeProposalBundle")}
    for envelope in of_profile(examples, "ChangeProposalEnvelope"):
        data = envelope["content"][0]["attachment"]["data"]
        proposals[f"DocumentReference/{envelope['id']}"] = loads(b64decode(data))
    about = "focus.reference | extension.extension.where(url = 'proposal').value"
    carried = "input.value.ofType(string) | extension.extension.where(url = 'digest').value"
    records = [examples[e.path] for e in VALID if e.path.startswith("records/")]
    claims = [
        (record["id"], proposal.value, claim.value)
        for record in records
        for proposal in evaluate(about, record)
        for claim in evaluate(f"({carried}).where(startsWith('sha256-v2:'))", record)
    ]
    assert len(claims) == len(records) - 3  # Not the envelope, the lone patch or the bare Task.
    assert claims == [(name, about, digest(proposals[about])) for name, about, _ in claims]
    assert guide.canonical in dumps(proposals["DocumentReference/envelope"])


def test_the_valid_examples_agree_with_each_other(run):
    assert run("validate", EXAMPLES / "proposals", EXAMPLES / "records").exit_code == 0


def test_every_story_plans_cleanly_against_the_chart(examples):
    chart = folder_chart(EXAMPLES / "chart")
    plans = {b["id"]: plan(b, chart) for b in of_profile(examples, "ChangeProposalBundle")}
    assert {name: " ".join(e.outcome for e in p.entries) for name, p in plans.items()} == OUTCOMES
    for planned in plans.values():
        assert [i for i in planned.all_issues if i.severity != "information"] == []
    assert [group.entries for group in plans["dose-titration"].groups] == [(0, 1, 2), (3,)]


def test_the_patch_with_all_five_operations_does_what_its_description_says(examples):
    patient = examples["chart/Patient-amara.json"]
    patched = apply_patch(patient, examples["records/patch-operations.json"])
    numbers = [(item["use"], item["value"]) for item in patched["telecom"]]
    assert numbers == [("work", "202-555-0109"), ("mobile", "202-555-0178")]
    assert patched["communication"][0]["preferred"] is True


def test_each_approval_names_the_digest_of_a_published_plan_that_the_chart_still_gives(examples):
    chart = folder_chart(EXAMPLES / "chart")
    published = {plan_digest(each) for each in of_profile(examples, "ChangeProposalPlan")}
    path = f"extension.where(url = '{GUIDE.url('plan-digest')}').value"
    named = set()
    for decision in of_profile(examples, "ChangeProposalDecision"):
        proposal = examples[f"proposals/{decision['target'][0]['reference'].split('/')[1]}.json"]
        for stated in evaluate(path, decision):
            assert stated.value == digest_of_plan(plan(proposal, chart))
            named.add(stated.value)
    assert named == published != set()


def test_under_another_canonical_the_plans_and_their_approvals_move_together():
    examples = read_examples(load(canonical="https://guides.test/ig"))
    moved = plan_digest(examples["operations/plan-titration.json"])
    assert moved in dumps(examples["operations/plan-titration.json"])
    assert moved in dumps(examples["records/decision-approve.json"])
    assert moved not in (EXAMPLES / "records/decision-approve.json").read_text()


def test_every_example_of_the_last_release_is_still_valid():
    with tarfile.open(ROOT / "ig/previous-release.tgz") as archive:
        names = [name for name in archive.getnames() if re.match(r"package/example/\w", name)]
        earlier = {name: loads(archive.extractfile(name).read()) for name in names}
    assert "package/example/Provenance-decision-synchronous.json" in earlier
    assert [name for name, resource in earlier.items() if not validate(resource).valid] == []


@pytest.mark.parametrize(
    ("path", "operation", "use"),
    [
        ("plan-titration", "review-plan", "out"),
        ("plan-copilot", "proposal-plan", "out"),
        ("Parameters-decide-request", "review-decide", "in"),
        ("Parameters-decide-response", "review-decide", "out"),
    ],
)
def test_an_operations_example_fits_its_definition(full, examples, path, operation, use):
    def check(given, defined):
        assert {each["name"] for each in given} <= {each["name"] for each in defined}
        for wanted in defined:
            found = [each for each in given if each["name"] == wanted["name"]]
            assert wanted["min"] <= len(found) <= float(wanted["max"].replace("*", "inf"))
            for each in found:
                if "part" in wanted:
                    check(each["part"], wanted["part"])
                else:
                    kind = wanted["type"]
                    key = "resource" if kind == "Resource" else f"value{kind[0].upper()}{kind[1:]}"
                    assert set(each) == {"name", key}

    [definition] = [r for r in full.resources if r["id"] == operation]
    parameters = [each for each in definition["parameter"] if each["use"] == use]
    check(examples[f"operations/{path}.json"]["parameter"], parameters)


def test_the_example_for_ai_transparency_differs_from_the_plain_one_only_by_its_role(examples):
    provenance = loads((EXAMPLES / "neighbours/provenance-ai.json").read_bytes())
    assert validate(provenance).valid
    [role] = provenance["agent"][0].pop("role")
    assert role["coding"][0]["code"] == "Artificial-Intelligence"
    assert {**provenance, "id": "provenance-titration"} == examples[
        "records/provenance-titration.json"
    ]
