"""Our verdict on a resource beside that of HL7's validator."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fhir_proposals.fhir.issues import Issue
from fhir_proposals.guide import bundled
from fhir_proposals.proposal.validation import validate
from tests.interop.harness import installed
from tests.interop.harness.hl7 import Hl7Validator, Judgement

# HL7's validator never reads what is inside a string: the type in a PATCH's or DELETE's URL, a
# patch's path, an expected value, a plan's digest, or the proposal in an envelope.
ONLY_OURS = frozenset(
    {"cp-target-type", "cp-patch-path", "cp-patch-value", "cp-expected-json", "cpe-content"}
    | {"cpl-digest"}
)

# What it says of a code, or of a version of a code system, that is newer than R4.
NOT_IN_R4 = {"Unknown_Code_in_Version", "UNKNOWN_CODESYSTEM_VERSION"}

# It leaves these to a terminology server, and without one says that it could not check the code.
ONLINE_RULES = {"unit", "code-system"}
NO_SERVER = {
    "UNKNOWN_CODESYSTEM",
    "UNKNOWN_CODESYSTEM_VERSION_NONE",
    "Error_validating_code_running_without_terminology_services",
}


@dataclass(frozen=True)
class Verdicts:
    """What each validator found in one resource."""

    ours: list[Issue]
    theirs: Judgement
    newer_code: bool = False
    """HL7's validator agrees only once it has the terminology that it loads when online."""

    @property
    def our_errors(self) -> list[Issue]:
        return [issue for issue in self.ours if issue.severity in ("fatal", "error")]

    @property
    def outcome(self) -> str:
        """How the two verdicts compare. Only `we miss` and `we overreach` are disputes."""
        if self.newer_code:
            return "newer code"
        rules = {issue.rule for issue in self.our_errors}
        if not self.theirs.valid:
            return "invalid" if rules else "we miss"
        if not rules:
            return "valid"
        if rules <= ONLY_OURS:
            return "only ours"
        is_unchecked = NO_SERVER & {message.id for message in self.theirs.warnings}
        is_online = is_unchecked and rules - ONLY_OURS <= ONLINE_RULES
        return "needs a server" if is_online else "we overreach"

    @property
    def agreed(self) -> bool:
        return self.outcome not in ("we miss", "we overreach")

    def __str__(self) -> str:
        ours = (f"  ours: [{i.rule}] {i.path}: {i.message}" for i in self.our_errors)
        theirs = (f"  HL7's: {message}" for message in self.theirs.errors)
        return "\n".join([self.outcome, *ours, *theirs])


def judge(resource: dict[str, Any], profile: str, hl7: Hl7Validator, package: Path) -> Verdicts:
    """Ask both about a profile of the guide, or about plain R4 if `profile` is empty."""
    urls = [bundled().url(profile)] if profile else []

    def ask(*igs: Path) -> Judgement:
        # Like us, it allows URLs on example domains in plain R4, and not under our profiles.
        return hl7.validate(resource, urls, igs, example_urls=not profile)

    verdicts = Verdicts(list(validate(resource, urls or ["core"]).issues), ask(package))
    if verdicts.agreed or not NOT_IN_R4 & {message.id for message in verdicts.theirs.messages}:
        return verdicts
    online = replace(verdicts, theirs=ask(package, installed.current_terminology()))
    return replace(verdicts, newer_code=online.agreed)
