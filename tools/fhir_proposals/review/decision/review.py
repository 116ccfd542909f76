"""One version of a proposal, planned against the chart, as a reviewer is shown it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from fhir_proposals.fhir.issues import Issue, has_errors
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.proposal.model import Plan
from fhir_proposals.proposal.view import (
    Standing,
    View,
    build_view,
    render_html,
    render_json,
    render_text,
)
from fhir_proposals.review.decision.grounds import Grounds
from fhir_proposals.review.records.marker import Marker
from fhir_proposals.review.records.projection import expiry_of
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.storage import StoredProposal

Notes = Mapping[int | None, Sequence[Issue]]
"""Findings by the index of their entry. None stands for the whole proposal."""


@dataclass(frozen=True)
class Review:
    """A proposal as it would run now. `view` is the hash that a decision on it must name."""

    plan: Plan
    grounds: Grounds
    authors: tuple[str, ...]
    """Everyone who is said to have written a version. None of them may approve."""
    notices: tuple[str, ...] = ()
    """What has moved since it was drafted. The view shows these first, and its hash covers them."""
    notes: Notes = field(default_factory=dict)
    """What servers said about the results, from `ask_servers`."""
    marker: Marker | None = None
    stored: StoredProposal | None = None

    @property
    def proposal(self) -> Resource:
        """The Bundle, with its generated summaries."""
        return self.plan.bundle

    @property
    def digest(self) -> str:
        return self.plan.digest

    @property
    def reference(self) -> str | None:
        """The Task or decision. None while the proposal is not stored."""
        return self.marker.reference if self.marker else None

    @property
    def state(self) -> ProposalState:
        return self.marker.state if self.marker else ProposalState.PENDING_REVIEW

    @property
    def expires(self) -> datetime | None:
        return expiry_of(self.marker.resource) if self.marker else None

    @property
    def ok(self) -> bool:
        """Whether nothing stands in the way of approving all of it."""
        return self.plan.ok and not any(map(has_errors, self.notes.values()))

    @cached_property
    def shown(self) -> View:
        """The view, for a renderer of your own."""
        notices = self.notices + self.grounds.unchecked
        versions = self.grounds.versions()
        view = build_view(self.plan, notices=notices, notes=self.notes, grounds=versions)
        return replace(view, standing=Standing(state=self.state))

    @property
    def view(self) -> str:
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
