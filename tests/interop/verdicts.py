"""Our verdict on a resource beside that of HL7's validator."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.guide import bundled
from fhir_proposals.proposal.validation import validate
from tests.interop.harness.hl7 import Hl7Validator, Judgement

# HL7's validator never reads what is inside a string: the type in a PATCH's or DELETE's URL, a
# patch's path, an expected value, or the proposal in an envelope.
ONLY_OURS = frozenset(
    {"cp-target-type", "cp-patch-path", "cp-patch-value", "cp-expected-json", "cpe-content"}
)


@dataclass(frozen=True)
class Verdicts:
    """What each validator found in one resource."""

    ours: list[Issue]
    theirs: Judgement

    @property
    def our_errors(self) -> list[Issue]:
        return [issue for issue in self.ours if issue.severity in ("fatal", "error")]

    @property
    def outcome(self) -> str:
        """One of `valid`, `invalid`, `only ours`, `we miss` and `we overreach`."""
        rules = {issue.rule for issue in self.our_errors}
        if not self.theirs.valid:
            return "invalid" if rules else "we miss"
        if not rules:
            return "valid"
        return "only ours" if rules <= ONLY_OURS else "we overreach"

    @property
    def agreed(self) -> bool:
        return self.outcome in ("valid", "invalid", "only ours")

    def __str__(self) -> str:
        ours = (f"  ours: [{i.rule}] {i.path}: {i.message}" for i in self.our_errors)
        theirs = (f"  HL7's: {message}" for message in self.theirs.errors)
        return "\n".join([self.outcome, *ours, *theirs])


def judge(resource: dict[str, Any], profile: str, hl7: Hl7Validator, *igs: Path) -> Verdicts:
    """Ask both about a profile of the guide, or about plain R4 if `profile` is empty."""
    urls = [bundled().url(profile)] if profile else []
    ours = validate(resource, urls or ["core"])
    # As we do, it allows URLs on example domains in plain R4, and not under the guide's profiles.
    theirs = hl7.validate(resource, urls, igs, example_urls=not profile)
    return Verdicts(list(ours.issues), theirs)
