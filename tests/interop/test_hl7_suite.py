"""HL7's own validator cases get the verdict that HL7 recorded for them."""

import json

from tests.conftest import ROOT

DIFFERENCES = {
    "xhtml-ctrl-source1 with its profile": "It gives an error where a warning is asked for.",
}


def is_valid(run, folder, case):
    options = ["--profile", folder / case["profile"] if "profile" in case else "core"]
    for name in case.get("supporting", ()):
        options += ["--ig", folder / name]
    result = run("validate", folder / case["file"], *options)
    assert result.exit_code in (0, 1), (case["name"], result.output)
    return result.exit_code == 0


def test_every_case_agrees_but_those_that_are_listed(run, cases):
    folder = cases / "hl7-suite"
    index = json.loads((folder / "index.json").read_text())
    differing = {case["name"] for case in index if is_valid(run, folder, case) != case["valid"]}
    assert differing == DIFFERENCES.keys()
    assert len(differing) <= len(index) // 100
    page = (ROOT / "site/manual/agreement.md").read_text(encoding="utf-8")
    assert f"{len(index)} of its own R4 test cases" in page
    assert f"{len(index) - len(differing)} agree" in page
