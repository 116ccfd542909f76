"""The counts and rules on the agreement page are those that the tests here work through."""

import re

from fhir_proposals.guide import load
from tests.conftest import ROOT
from tests.fhir.validation.scenarios import SCENARIOS
from tests.interop.mutants.compare import COUNT
from tests.interop.verdicts import ONLY_OURS

GUIDE = load()
PAGE = (ROOT / "site/manual/agreement.md").read_text(encoding="utf-8")
COUNTS = [
    f"{len(GUIDE.examples)} examples",
    f"{COUNT:,} [mutants]",
    f"{len(SCENARIOS)} scenarios",
    f"other {sum(bool(scenario.unlike_hl7) for scenario in SCENARIOS)} gives",
    f"{len(GUIDE.resources)} conformance resources",
    f"{len(GUIDE.profiles) + len(GUIDE.extensions)} profiles and extensions",
    f"{sum(bool(rule.expression) for rule in GUIDE.rules.values())} invariants",
]


def test_the_counts_are_current():
    assert [count for count in COUNTS if f" {count}" not in PAGE] == []


def test_the_page_names_each_rule_that_only_we_check():
    section = PAGE.partition("## What only we check")[2].partition("\n## ")[0]
    across_two = {example.breaks for example in GUIDE.examples if example.given}
    assert set(re.findall(r"\[\[(.+?)\]\]", section)) == ONLY_OURS | across_two
