import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fhir_proposals.fhir.jsonio import dumps, loads
from fhir_proposals.proposal.chart import folder_chart
from fhir_proposals.proposal.digest import plan_digest
from fhir_proposals.proposal.planner import plan
from fhir_proposals.proposal.portable import digest_of_plan, portable_plan
from fhir_proposals.proposal.validation import validate
from fhir_proposals.proposal.view import build_view
from tests.conftest import EXAMPLES

PROPOSALS = {file.stem: loads(file.read_bytes()) for file in (EXAMPLES / "proposals").iterdir()}
TITRATION = PROPOSALS["dose-titration"]


def after_editing_the_order(**elements):
    chart = folder_chart(EXAMPLES / "chart")
    order = chart.read("MedicationRequest/lisinopril")
    meta = {**order["meta"], **elements.pop("meta", {})}
    chart.load([{**order, **elements, "meta": {**meta, "versionId": "3"}}])
    return plan(TITRATION, chart)


def parts(portable, index):
    entry = [each for each in portable["parameter"] if each["name"] == "entry"][index]
    return {part["name"]: part for part in entry["part"]}


@pytest.fixture(scope="module")
def untouched():
    return plan(TITRATION, folder_chart(EXAMPLES / "chart"))


@pytest.mark.parametrize("name", sorted(PROPOSALS))
def test_the_plan_of_each_example_is_valid_and_has_its_own_digest(name):
    planned = plan(PROPOSALS[name], folder_chart(EXAMPLES / "chart"))
    portable = portable_plan(build_view(planned))
    verdict = validate(portable)
    assert verdict.profiles[0].endswith("/ChangeProposalPlan")
    assert [issue for issue in verdict.issues if issue.is_error] == []
    assert plan_digest(portable) == digest_of_plan(planned)


def test_bookkeeping_leaves_the_digest_as_it_was(untouched):
    tagged = after_editing_the_order(meta={"tag": [{"code": "indexed"}]})
    assert tagged.entries[0].outcome == "rebase"
    assert digest_of_plan(tagged) == digest_of_plan(untouched)


@settings(max_examples=10, deadline=None)
@given(st.text("abc 12", min_size=1).filter(str.strip))
def test_an_edit_that_is_rebased_over_changes_the_digest_and_is_a_finding(untouched, text):
    noted = after_editing_the_order(note=[{"text": text}])
    assert digest_of_plan(noted) != digest_of_plan(untouched)
    entry = parts(portable_plan(build_view(noted)), 0)
    assert entry["after"]["resource"]["note"] == [{"text": text}]
    assert "finding" in entry


def test_a_blocked_entry_says_why_and_has_nothing_to_write():
    portable = portable_plan(build_view(after_editing_the_order(status="stopped")))
    entry = parts(portable, 0)
    assert entry["outcome"]["valueCode"] == "conflict"
    assert "after" not in entry
    assert '"valueCode":"error"' in dumps(portable["parameter"][-4])
    assert {"name": "approvable", "valueBoolean": False} in portable["parameter"]


@pytest.mark.parametrize("file", sorted((EXAMPLES / "invalid").glob("cp-*")), ids=lambda f: f.stem)
def test_a_faulty_proposal_still_has_a_valid_plan(file):
    planned = plan(loads(file.read_bytes()), folder_chart(EXAMPLES / "chart"))
    portable = portable_plan(build_view(planned))
    assert [issue for issue in validate(portable).issues if issue.is_error] == []
