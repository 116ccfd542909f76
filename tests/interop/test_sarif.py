"""Our SARIF against the format's own JSON Schema."""

import json

import jsonschema

from tests.conftest import EXAMPLES
from tests.interop.harness import installed


def test_sarif_of_every_kind_of_finding_fits_the_schema(run, cases):
    schema = json.loads(installed.sarif_schema().read_text())
    judge = jsonschema.Draft4Validator(schema, format_checker=jsonschema.FormatChecker())
    for inputs in ([EXAMPLES / "invalid", cases / "hl7/validator"], [EXAMPLES / "chart"]):
        log = json.loads(run("validate", "--format", "sarif", *inputs).stdout)
        assert [error.message for error in judge.iter_errors(log)] == []
        [only] = log["runs"]
        described = {rule["id"] for rule in only["tool"]["driver"]["rules"]}
        assert {result["ruleId"] for result in only["results"]} == described != set()
    only["results"][0]["level"] = "fatal"
    assert not judge.is_valid(log)
