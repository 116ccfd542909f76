"""HL7's own validator cases, and cases modelled on public bug reports, through the command."""

import json
import re


def outcome(run, *arguments, input=None):
    result = run("validate", "--format", "json", *arguments, input=input)
    assert result.exit_code in (0, 1), result.output
    issues = json.loads(result.stdout)["issue"]
    errors = [issue for issue in issues if issue["severity"] in ("error", "fatal")]
    assert result.exit_code == bool(errors)
    return errors


def is_near(theirs, ours):
    """Whether one path is inside the other. HL7's has comments and predicates."""
    theirs = re.sub(r"/\*.*?\*/|\[url=.*", "", theirs)
    return ours.startswith(theirs) or theirs.startswith(ours)


def test_every_hl7_case_gets_hl7s_verdict_with_errors_in_the_same_places(run, cases):
    folder = cases / "hl7" / "validator"
    index = json.loads((folder / "index.json").read_text())
    disagreements = {}
    for case in index:
        options = ["--profile", folder / case["profile"] if "profile" in case else "core"]
        for name in case.get("supporting", ()):
            options += ["--ig", folder / name]
        errors = outcome(run, folder / case["file"], *options)
        ours = [error.get("expression", [""])[0] for error in errors]
        missed = [e for e in case["errors"] if not any(is_near(e["at"], path) for path in ours)]
        if missed or case["valid"] == bool(errors):
            disagreements[case["name"]] = (missed, errors)
    assert len(index) >= 30
    assert disagreements == {}


def test_every_reported_validation_bug_gets_the_right_verdict(run, cases):
    reports = [json.loads(path.read_text()) for path in sorted((cases / "reports").glob("*.json"))]
    reports = [report for report in reports if report["kind"] == "validate"]
    assert reports
    for report in reports:
        errors = outcome(run, "-", "--profile", "core", input=json.dumps(report["input"]))
        assert ("invalid" if errors else "valid") == report["expect"], (report["about"], errors)
