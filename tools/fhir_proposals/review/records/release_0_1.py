"""Read the synchronous reviews of release 0.1, whose decision was itself the commit marker."""

from dataclasses import dataclass

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import extension_values, extensions, member, objects, text
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.guide import Guide
from fhir_proposals.review.records.elements import extension_value, link, without_version
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.task import ReviewTask

_STATE, _OUTPUT = "execution-state", "execution-output"


@dataclass(frozen=True)
class DecisionAsTask(ReviewTask):
    """Such a decision, presented as the synchronous Task that it stood for.

    Only its state is ever written, to stop a transaction of that release that may be on its way. A
    new decision on its proposal gets a real Task.
    """

    decision: Resource

    @property
    def reference(self) -> str:
        return reference_to(self.decision)

    @property
    def is_hosted(self) -> bool:
        return True

    def body(self, now: str) -> Resource:
        url = _url(_STATE, self.guide)
        others = [item for item in objects(self.decision, "extension") if item.get("url") != url]
        state = {"url": url, "valueCoding": self.guide.coding("proposal-state", self.state.value)}
        return without_version({**self.decision, "extension": [*others, state]})


def decision_as_task(decision: Resource, guide: Guide) -> DecisionAsTask | None:
    """None for a Provenance that was never a commit marker."""
    state = text(extension_values(decision, _url(_STATE, guide)), 0, "code")
    snapshot = next(iter(extensions(decision, guide.url("proposal-snapshot"))), None)
    if snapshot is None or state not in tuple(ProposalState):
        return None
    resource = {
        "resourceType": "Task",
        "meta": member(decision, "meta"),
        "focus": link(extension_value(snapshot, "proposal")),
        "contained": objects(decision, "contained"),
    }
    task = DecisionAsTask(resource, guide, decision).in_state(ProposalState(state))
    task = task.with_decisions(task.reference).with_inputs(
        {
            "proposal-version": [extension_value(snapshot, "version")],
            "proposal-digest": [extension_value(snapshot, "digest")],
            "synchronous": [True],
        }
    )
    for output in extension_values(decision, _url(_OUTPUT, guide)):
        if (code := text(output, "display")) in guide.codes("task-output"):
            task = task.with_outputs(code, [*task.outputs(code), text(output, "reference")])
    return task


def _url(name: str, guide: Guide) -> str:
    return f"{guide.canonical}/StructureDefinition/{name}"
