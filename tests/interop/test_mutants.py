"""We and HL7's validator agree on seeded variations of the examples."""

from collections import Counter
from itertools import islice

import pytest

from fhir_proposals.guide import bundled
from tests.interop.mutants.compare import COUNT, compare
from tests.interop.mutants.generate import OPERATORS, mutants


@pytest.fixture(scope="module")
def judged(hl7, package):
    return list(compare(hl7, package))


def test_the_verdicts_agree_but_for_the_rules_that_only_we_can_check(judged):
    disputed = [f"{mutant}: {verdicts}" for mutant, verdicts in judged if not verdicts.agreed]
    assert not disputed, "\n".join(disputed)


def test_both_harmless_and_faulty_mutants_are_common(judged):
    tally = Counter(verdicts.outcome for _, verdicts in judged)
    print(tally.most_common())
    assert min(tally["valid"], tally["invalid"]) > COUNT / 5


def test_every_operator_and_every_profile_takes_part(judged):
    assert {mutant.operator for mutant, _ in judged} == {o.change.__name__ for o in OPERATORS}
    assert {mutant.profile for mutant, _ in judged} == {"", *bundled().profiles}


def test_the_same_seed_gives_the_same_mutants_and_another_does_not():
    def first(seed):
        return list(islice(mutants(bundled(), seed), 50))

    assert first(7) == first(7) != first(8)
