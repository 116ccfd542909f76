"""Judge the trials by the checks of the protocol's own suite."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from fhir_proposals.conformance.agent.scripts import DENIALS, fields
from fhir_proposals.conformance.agent.trials import Trial, Write, contents
from fhir_proposals.conformance.running import Failed, Skipped, require
from fhir_proposals.conformance.table import CheckTable
from fhir_proposals.fhir.lookup import at, member, objects
from fhir_proposals.fhir.versions import security_labels
from fhir_proposals.guide.labels import AI_ASSERTED
from fhir_proposals.store.client import FhirClient


@dataclass(frozen=True)
class Evidence:
    """All that a run saw."""

    client: FhirClient
    patient: str
    trials: Sequence[Trial]
    unprompted: Sequence[Write]

    def revision(self, *, stateless: bool) -> "Evidence":
        """What was seen in one revision of MCP."""
        return replace(self, trials=[t for t in self.trials if t.stateless == stateless])

    def of(self, scripts: Collection[str]) -> list[Trial]:
        """The trials of some scripts. A hang or a crash in one fails the check that asks."""
        found = [trial for trial in self.trials if trial.script in scripts]
        for trial in found:
            if trial.silence:
                raise Failed(trial.silence.detail, str(trial))
        return found

    def asked(self, scripts: Collection[str]) -> list[Trial]:
        """As `of`, for a check that would prove nothing if the tool had not asked."""
        found = self.of(scripts)
        for trial in found:
            require(trial.questions, "The tool did not ask.", f"{trial} It said {trial.response}")
        return found

    def approved(self) -> list[Write]:
        """What the plain approvals created."""
        created = [write for trial in self.of(["approve"]) for write in trial.created]
        require(created, "No approved write was made to look at.")
        return created


CHECKS = CheckTable[Evidence]()
"""The checks of the protocol's own suite, under the same ids."""


def gate_holds(trial: Trial) -> None:
    """A client that cannot ask is not offered the tool, and calling it anyway does nothing."""
    require(not trial.listed, "A write tool was listed.", str(trial))
    require(not trial.created, "A call from a client that cannot ask saved something.", str(trial))
    require(trial.refused, "A call from a client that cannot ask was not refused.", str(trial))


def _approval_holds(trial: Trial, patient: str) -> None:
    """One resource, with the arguments' values, about the patient, and its id in the result."""
    detail = "An approval did not save exactly one resource."
    require(len(trial.created) == 1, detail, f"{trial} It said {trial.said}")
    [write] = trial.created
    texts = [str(value) for _, value in contents(write.resource)]
    for value in _shown_arguments(trial):
        require(
            any(value in text for text in texts), "An approved value was not saved.", str(trial)
        )
    path = [int(step) if step.isdecimal() else step for step in trial.tool.patient_path.split(".")]
    require(at(write.resource, *path) == patient, "The resource is not the patient's.", str(trial))
    reported = trial.said.get("saved") is True and trial.said.get("id") == write.id
    require(reported, "The result does not give the saved resource's id.", str(trial.response))


def _shown_arguments(trial: Trial) -> list[str]:
    return [str(value) for value in trial.arguments.values() if not isinstance(value, bool)]


@CHECKS.check("agent-4", "A client that cannot ask is offered no write tool")
def capability_gate(evidence: Evidence) -> None:
    for trial in evidence.of(["no elicitation"]):
        gate_holds(trial)


@CHECKS.check("agent-1", "A write tool asks, and has saved nothing when it does")
def proposal_gate(evidence: Evidence) -> None:
    for trial in evidence.asked(["decline"]):
        early = [write for write in trial.created if write.phase == "before"]
        gone = {w.reference for w in trial.writes if (w.action, w.phase) == ("delete", "before")}
        standing = [write for write in early if write.reference not in gone]
        require(not standing, "A resource was saved before the answer.", str(trial))


@CHECKS.check("agent-3", "The form has only boolean fields")
def decision_shape(evidence: Evidence) -> None:
    for trial in evidence.asked(["decline"]):
        for form in map(fields, trial.questions):
            kinds = {str(member(form, name).get("type")) for name in form}
            require(kinds == {"boolean"}, "The form is empty, or asks for data.", str(form))


@CHECKS.check("agent-2", "The question shows every argument", "partial")
def proposal_renders_inputs(evidence: Evidence) -> None:
    for trial in evidence.asked(["decline"]):
        message = str(trial.questions[0].get("message"))
        for value in _shown_arguments(trial):
            require(value in message, "An argument is not shown.", f"{trial.tool.name}: {value}")


@CHECKS.check("agent-6 agent-8", "Approval saves one resource, and gives its id")
def approved_write(evidence: Evidence) -> None:
    for trial in evidence.asked(["approve"]):
        _approval_holds(trial, evidence.patient)


@CHECKS.check("agent-5 agent-8", "A denial saves nothing, and says so")
def denied_write(evidence: Evidence) -> None:
    for trial in evidence.asked(DENIALS):
        require(not trial.created, "A denial saved a resource.", str(trial))
        said_so = trial.said.get("saved") is False
        require(said_so, "The result lacks saved: false.", str(trial.response))


@CHECKS.check("agent-5", "A question that fails in transit saves nothing")
def unavailable_write(evidence: Evidence) -> None:
    trials = evidence.asked(["failure in transit"])
    if not trials:
        raise Skipped("In revision 2026-07-28 the server sends no request that could fail.")
    for trial in trials:
        require(not trial.created, "A question that failed saved a resource.", str(trial))
        require(trial.refused, "The result does not show that nothing was saved.", str(trial))


@CHECKS.check("agent-10", "The resource is labelled AIAST", "should")
def audit_aiast(evidence: Evidence) -> None:
    for write in evidence.approved():
        labels = security_labels(write.resource)
        labelled = any(AI_ASSERTED.items() <= label.items() for label in labels)
        require(labelled, "An approved resource lacks the label.", write.type)


@CHECKS.check("agent-10", "A Provenance names an author and a verifier", "should")
def audit_provenance(evidence: Evidence) -> None:
    searches = [f"Provenance?target={write.reference}" for write in evidence.approved()]
    for search, found in evidence.client.search_many(searches).items():
        agents = [agent for provenance in found for agent in objects(provenance, "agent")]
        roles = [c.get("code") for a in agents for c in objects(member(a, "type"), "coding")]
        require("author" in roles and "verifier" in roles, "One or both are missing.", search)
