"""One version of a proposal, planned against the chart, as a reviewer is shown it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from typing import Any, NamedTuple

from fhir_proposals.fhir.issues import Issue, has_errors
from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.lookup import text
from fhir_proposals.proposal.model import Plan
from fhir_proposals.proposal.policy.staleness import binding_content
from fhir_proposals.proposal.portable import digest_of_plan
from fhir_proposals.proposal.substances import defining_references
from fhir_proposals.proposal.view import (
    Standing,
    View,
    build_view,
    render_html,
    render_json,
    render_text,
)
from fhir_proposals.review.charts import CachedChart
from fhir_proposals.review.decision.grounds import Grounds
from fhir_proposals.review.decision.rules import ReviewRules
from fhir_proposals.review.records.decisions import Decision
from fhir_proposals.review.records.elements import pointed_at
from fhir_proposals.review.records.projection import expiry_of
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.storage import StoredProposal
from fhir_proposals.review.records.task import ReviewTask

Notes = Mapping[int | None, Sequence[Issue]]
"""Findings by the index of their entry. None stands for the whole proposal."""


class WeighedDecision(NamedTuple):
    """A decision and, if it is an approval that does not count, why not."""

    decision: Decision
    why_not: str = ""
    """A clause for a person."""
    code: str = ""
    """Of the guide's `uncounted-reason`, where one fits."""


@dataclass(frozen=True)
class Review:
    """A proposal as it would run now. `view` is the hash that a decision on it must name."""

    plan: Plan
    rules: ReviewRules = field(repr=False)
    chart: CachedChart = field(repr=False, compare=False)
    """What was read for it. Asking for all of that again takes two requests."""
    grounds: Grounds
    authors: tuple[str, ...]
    """Everyone who is said to have written a version. None of them may approve."""
    notices: tuple[str, ...] = ()
    """What has moved since it was drafted. The view shows these first, and its hash covers them."""
    notes: Notes = field(default_factory=dict)
    """What servers said about the results, from `ask_servers`."""
    task: ReviewTask | None = None
    stored: StoredProposal | None = None
    searches: tuple[str, ...] = field(default=(), repr=False)
    """Those of `chart` that the plan and the grounds rest on."""
    history: Standing = field(default_factory=Standing)
    """The decisions and revisions so far. The hash covers only the rejections."""
    decisions: tuple[WeighedDecision, ...] = ()
    """Those on this Task, oldest first."""
    cited: Mapping[str, Resource] = field(default_factory=dict, repr=False)
    """The evidence as it was at submission, where no version is named and it has changed since."""

    @property
    def proposal(self) -> Resource:
        """The Bundle, with its generated summaries."""
        return self.plan.bundle

    @property
    def digest(self) -> str:
        """The digest of the proposal."""
        return self.plan.digest

    @cached_property
    def plan_digest(self) -> str:
        """The digest of the plan, which is the same on every host."""
        return digest_of_plan(self.plan)

    @property
    def reference(self) -> str | None:
        """The Task. None while the proposal is not stored."""
        return self.task.reference if self.task else None

    @property
    def state(self) -> ProposalState:
        """Its state. A proposal in hand counts as pending review."""
        return self.task.state if self.task else ProposalState.PENDING_REVIEW

    @property
    def expires(self) -> datetime | None:
        """When it expires, if it has a Task."""
        return expiry_of(self.task.resource) if self.task else None

    @property
    def ok(self) -> bool:
        """Whether nothing stands in the way of approving all of it."""
        return self.plan.ok and not any(map(has_errors, self.notes.values()))

    @cached_property
    def targets(self) -> dict[int, str]:
        """For each entry of medium or high risk, a hash of all that matters in its target."""
        weighty = (entry for entry in self.plan.entries if entry.risk != "low")
        return {entry.index: self._hashed(entry.before) for entry in weighty if entry.before}

    @cached_property
    def defining(self) -> dict[str, str]:
        """The same for each Medication or order that says what such an entry is of."""
        weighty = (entry for entry in self.plan.entries if entry.risk != "low")
        named = sorted({name for entry in weighty for name in defining_references(entry.proposed)})
        return {n: self._hashed(record) for n in named if (record := self.plan.records.get(n))}

    def _hashed(self, record: Resource) -> str:
        content = binding_content(record, self.plan.policy, self.plan.context.definitions)
        return sha256(dumps(content, sort_keys=True).encode()).hexdigest()

    @cached_property
    def shown(self) -> View:
        """The view, for a renderer of your own."""
        rejections = (line.reference for line in self.history.decisions if not line.approved)
        contents = (*self.targets.values(), *self.defining.values())
        return build_view(
            self.plan,
            notices=self.notices + self.grounds.unchecked,
            notes=self.notes,
            grounds=[*self.grounds.versions(), *contents, *rejections],
            cited=self.cited,
            standing=self._standing(),
        )

    @property
    def view(self) -> str:
        """The hash of the view, which a decision must name."""
        return self.shown.hash

    def text(self, *, color: bool = False, width: int = 100) -> str:
        """The view, for a terminal."""
        return render_text(self.shown, color=color, width=width)

    def html(self) -> str:
        """The view, as one self-contained page."""
        return render_html(self.shown)

    def json(self) -> dict[str, Any]:
        """The view, as data."""
        return render_json(self.shown)

    def _standing(self) -> Standing | None:
        task, stored = self.task, self.stored
        if task is None or stored is None:
            return replace(self.history, authors=self.authors) if self.history.decisions else None
        is_withdrawn = self.state is ProposalState.WITHDRAWN
        return replace(
            self.history,
            reference=task.reference,
            state=self.state.value,
            proposal=stored.reference,
            version=stored.version,
            expires=self.expires,
            authors=self.authors,
            owner=pointed_at(task.resource, "owner"),
            failures=tuple(issue.message for issue in task.issues),
            note=text(task.resource, "statusReason", "text") if is_withdrawn else "",
        )
