"""The table of rules, the scenarios and the manual's page of checks cover one another.

After changing the table, write the page again with `python -m tests.fhir.validation.test_rules`.
"""

import re
from itertools import groupby

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.validation import RULES
from tests.conftest import ROOT
from tests.fhir.validation.scenarios import SCENARIOS

PAGE = ROOT / "site" / "manual" / "checks.md"
MARK = "<!-- The rest of this page is written from the table in fhir/validation/rules.py. -->\n"
HEAD = "| Rule | Severity | What must be so | Usual fix |"


def plain(hint):
    """A hint is written for a terminal, so nothing in it is Markdown."""
    return re.sub(r"[<&|*_\[\]{}]", lambda mark: f"&#{ord(mark[0])};", hint)


def page():
    lines = []
    for topic, rules in groupby(RULES.values(), key=lambda rule: rule.topic):
        lines += ["", f"## {topic}", "", HEAD, "|---|---|---|---|"]
        lines += (
            f'| <code id="{r.id}">{r.id}</code> | {r.severity} | {r.summary} | {plain(r.hint)} |'
            for r in rules
        )
    introduction = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return introduction + MARK + "\n".join(lines) + "\n"


def test_the_manual_lists_each_rule_as_the_table_has_it():
    assert PAGE.read_text(encoding="utf-8") == page()


def test_each_rule_has_a_scenario_that_breaks_it():
    broken = {rule for scenario in SCENARIOS for rule in (*scenario.errors, scenario.warning)}
    assert RULES.keys() - broken == {"terminology-unchecked", "limit"}


def test_each_rule_has_a_severity_and_a_code_that_an_outcome_allows():
    for field, name in (("severity", "issue-severity"), ("code", "issue-type")):
        (allowed,) = core().codes(f"http://hl7.org/fhir/ValueSet/{name}").values()
        assert {getattr(rule, field) for rule in RULES.values()} <= allowed


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
