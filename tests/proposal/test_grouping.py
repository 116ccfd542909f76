from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.proposal.validation.grouping import MAX_WORDINGS, IssueGroups

ISSUES = st.builds(
    Issue,
    st.sampled_from(["error", "warning", "information"]),
    st.sampled_from(["a", "b"]),
    st.integers(0, 40).map(str),
    st.sampled_from(["Patient.name[0]", "Patient.name[12]", "Patient.gender"]),
)


@given(st.lists(ISSUES, max_size=200))
def test_grouping_loses_no_issue_and_puts_errors_first(issues):
    groups = IssueGroups(issues)
    assert sum(group.count for group in groups.worst_first()) == len(issues)
    totals = {(row.severity, row.rule): row.total for row in groups.by_rule()}
    assert totals == Counter((issue.severity, issue.rule) for issue in issues)
    errors = [group.issue.is_error for group in groups.worst_first()]
    assert errors == sorted(errors, reverse=True)


def test_messages_that_quote_values_do_not_make_endless_groups():
    groups = IssueGroups(Issue("error", "r", str(n), f"A.b[{n}]") for n in range(1000))
    *listed, rest = groups.worst_first()
    assert (len(listed), rest.mixed, rest.count) == (MAX_WORDINGS, True, 1000 - MAX_WORDINGS)


def test_an_export_says_each_thing_once_with_errors_first_and_a_summary(run, tmp_path):
    odd = {"resourceType": "Patient", "maritalStatus": {"coding": [{"code": "M"}]}}
    wrong = {"resourceType": "Patient", "gender": "femail"}
    export = tmp_path / "a.ndjson"
    export.write_text("\n".join(map(dumps, [*[odd] * 30, wrong])))
    lines = run("validate", export).stdout.splitlines()
    assert lines[0].startswith(f"{export}:31:27  error  binding")
    assert sum("  code-without-system  " in line for line in lines) == 1
    assert any(line.startswith("  30 times. Also at") and "25 more" in line for line in lines)
    assert f"{export}: 30 lines valid against core R4 Patient" in lines
    summary = [line.split() for line in lines[lines.index("By rule:") + 1 :]]
    assert summary[0] == ["1", "error", "binding"]
    assert ["30", "warning", "code-without-system"] in summary
    assert run("validate", "--each", export).stdout.count("  code-without-system  ") == 30
