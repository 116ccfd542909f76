"""Make mutants: each is one valid example with one change."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from fhir_proposals.fhir.jsonio import clone, dumps
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.examples import read_examples
from tests.interop.mutants.general import GENERAL
from tests.interop.mutants.operators import Dice
from tests.interop.mutants.proposals import AIMED
from tests.interop.mutants.sites import sites_of

OPERATORS = [*GENERAL, *AIMED]


@dataclass(frozen=True)
class Mutant:
    """`profile` is the id of the example's profile, or empty for a resource of the chart."""

    example: str
    profile: str
    operator: str
    path: str
    resource: dict[str, Any]

    def __str__(self) -> str:
        return f"{self.example}: {self.operator} at {self.path}"


def mutants(guide: Guide, seed: int) -> Iterator[Mutant]:
    """An endless stream of mutants, no two alike, and the same for the same seed and examples."""
    dice = Dice(seed)
    dice.seen = defaultdict(list)
    resources = read_examples(guide)
    originals = {
        example: resources[example.path] for example in guide.examples if not example.breaks
    }
    # By operator, profile and element, so that a rare element is changed as often as a common one.
    places = [defaultdict(lambda: defaultdict(list)) for _ in OPERATORS]
    for example, resource in originals.items():
        for number, site in enumerate(sites_of(resource)):
            dice.seen[site.element].append(site.value)
            for operator, by_profile in zip(OPERATORS, places, strict=True):
                if operator.fits(site):
                    by_profile[example.profile][site.element].append((example, number))

    made = {dumps(resource) for resource in originals.values()}
    weights = [operator.weight for operator in OPERATORS]
    while True:
        [(operator, by_profile)] = dice.choices(list(zip(OPERATORS, places, strict=True)), weights)
        [by_element] = dice.choices(
            list(by_profile.values()), [len(elements) for elements in by_profile.values()]
        )
        example, number = dice.choice(dice.choice(list(by_element.values())))
        resource = clone(originals[example])
        site = list(sites_of(resource))[number]
        dice.full_urls = [entry["fullUrl"] for entry in resource.get("entry", ())]
        operator.change(site, dice)
        if (text := dumps(resource)) not in made:
            made.add(text)
            yield Mutant(
                example.path, example.profile, operator.change.__name__, site.path, resource
            )
