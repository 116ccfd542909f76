"""What a reviewer looks at: one version of a proposal, planned against the chart. Reads only."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.issues import Issue, has_errors
from fhir_proposals.fhir.jsonio import Resource, as_resource, clone
from fhir_proposals.fhir.lookup import extensions, objects
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.proposal.digest import digest
from fhir_proposals.proposal.metadata import extension
from fhir_proposals.proposal.model import Plan
from fhir_proposals.proposal.planner import plan as plan_proposal
from fhir_proposals.proposal.planning.standards import Standards
from fhir_proposals.proposal.view import (
    View,
    build_view,
    describe_revision,
    render_html,
    render_json,
    render_text,
    with_summaries,
)
from fhir_proposals.review.decision import grounds
from fhir_proposals.review.decision.charts import Earlier, Remembered
from fhir_proposals.review.errors import Invalid
from fhir_proposals.review.host import AUTHOR_TYPES, Host
from fhir_proposals.review.records import projection as task
from fhir_proposals.review.records import storage
from fhir_proposals.review.records.decisions import decisions_on
from fhir_proposals.review.records.marker import Marker, read_marker
from fhir_proposals.review.records.states import APPLIED, OPEN, spoken
from fhir_proposals.review.records.storage import Stored

Notes = Mapping[int | None, Sequence[Issue]]
"""Findings by the index of their entry. None stands for the whole proposal."""


@dataclass(frozen=True)
class Review:
    """A proposal as it would run now. `view` is the hash that a decision on it must name."""

    plan: Plan
    grounds: grounds.Grounds
    authors: tuple[str, ...]
    """Everyone who is said to have written a version. None of them may approve."""
    notices: tuple[str, ...] = ()
    """What has moved since it was drafted. The view shows these first, and its hash covers them."""
    notes: Notes = field(default_factory=dict)
    """What servers said about the results, from `ask_servers`."""
    marker: Marker | None = None
    stored: Stored | None = None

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
    def state(self) -> str:
        return self.marker.state if self.marker else "pending-review"

    @property
    def expires(self) -> datetime | None:
        return task.expiry_of(self.marker.resource) if self.marker else None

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
        return view if self.state in (*OPEN, "draft") else replace(view, closed=spoken(self.state))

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


def prepare(host: Host, proposal: Any, *, author: str | None = None) -> Review:
    """Review a Bundle in hand. Nothing reaches the server until it is approved or submitted.

    Its summaries are replaced by generated ones, and it takes its targets' security labels.
    """
    bundle = _as_drafted(host, as_resource(proposal))
    claimed = _authors(host, bundle)
    if author is not None:
        bundle = _signed(bundle, host.named(author, "an author", AUTHOR_TYPES))
    chart = Remembered(host.client)
    draft = planned(host, bundle, chart)
    bundle = _labelled(with_summaries(draft), draft.security_labels)
    plan = planned(host, bundle, chart)
    if not plan.ok:
        _check_valid(host, bundle)
    now = grounds.read_grounds(host, plan, chart)
    authors = tuple(dict.fromkeys((*_authors(host, bundle), *claimed)))
    return Review(plan, now, authors, now.moved_since(grounds.from_text(now.to_text())))


def open_review(host: Host, reference: str) -> Review:
    """Review a stored proposal, by its Task or by the decision of its synchronous review.

    One that has been applied is planned against the versions that its author read.
    """
    marker = read_marker(host, reference)
    if marker.state not in APPLIED:
        return review_of(host, marker, storage.load(host, marker.focus), host.client)
    stored = storage.load(host, marker.focus, marker.proposal_version)
    plan = planned(host, stored.bundle, Earlier(host.client, pins(stored.bundle)))
    authors = _authors(host, stored.bundle, marker)
    return Review(plan, grounds.Grounds({}, {}, {}), authors, marker=marker, stored=stored)


def review_of(host: Host, marker: Marker, stored: Stored, chart: Chart) -> Review:
    """Review a marker and a stored proposal that have already been read."""
    check_policy_given(host, marker)
    chart = Remembered(chart)
    plan = planned(host, stored.bundle, chart)
    now = grounds.read_grounds(host, plan, chart)
    notices = now.moved_since(grounds.from_text(marker.input("grounds") or now.to_text()))
    if marker.digest not in (None, stored.digest):
        notices += ("The proposal was edited after it was submitted, and no author is on record.",)
    authors = _authors(host, stored.bundle, marker)
    return Review(plan, now, authors, notices, marker=marker, stored=stored)


def check_policy_given(host: Host, marker: Marker) -> None:
    """Refuse to fall back on the starter, which may ask less than the submitter's policy did."""
    if host.policy is None and (name := marker.input("policy")):
        raise CannotRun(
            f'{marker.reference} was submitted under the policy "{name}", and none was given '
            "now. Name the policy with --policy."
        )


def planned(host: Host, bundle: Resource, chart: Chart) -> Plan:
    """Plan under the host's policy and profiles."""
    return plan_proposal(
        bundle, chart, host.policy, profiles=host.profiles, definitions=host.definitions
    )


def pins(bundle: Resource) -> dict[str, str]:
    """The version that the author read, for each target."""
    requests = (entry.get("request") for entry in objects(bundle, "entry"))
    return {
        str(request.get("url")): str(request["ifMatch"]).removeprefix("W/").strip('"')
        for request in requests
        if isinstance(request, dict) and "ifMatch" in request
    }


def since_last_look(
    host: Host, review: Review, reviewer: str | None = None, version: str | None = None
) -> tuple[str, list[str]] | None:
    """An earlier version and what has changed since, or None if there was no revision.

    The version is the one named, else the last that `reviewer` decided on, else the one before.
    """
    stored = review.stored
    if stored is None or (version is None and review.state != "content-revised"):
        return None
    earlier = None
    if version is None and reviewer is not None:
        theirs = [d for d in decisions_on(host, stored.reference) if d.reviewer == reviewer]
        version = next((d.version for d in reversed(theirs) if d.digest != stored.digest), None)
    if version is not None:
        earlier = storage.load(host, stored.reference, version)
    elif review.marker is not None:
        # The Task's history is followed, since a revision can move a proposal into an envelope.
        markers = (
            Marker(item, host.guide) for item in host.client.history(review.marker.reference)
        )
        for marker in markers:
            if marker.digest not in (None, stored.digest):
                earlier = storage.load(host, marker.focus, marker.proposal_version)
                break
    if earlier is None:
        return None
    return (earlier.version, describe_revision(earlier.bundle, stored.bundle))


def _as_drafted(host: Host, bundle: Resource) -> Resource:
    """A copy without what a server gave it, and with an identifier to be known by."""
    if bundle.get("resourceType") != "Bundle":
        raise Invalid(f'A proposal is a "Bundle", not a "{bundle.get("resourceType")}".', [])
    meta = bundle.get("meta", {})
    lists = [
        (meta, "security"),
        *((item, "extension") for item in (meta, *objects(bundle, "entry"))),
    ]
    if not isinstance(meta, dict) or any(objects(it, key) != it.get(key, []) for it, key in lists):
        _check_valid(host, bundle)  # Writing the summaries would paper over it.
    drafted: Resource = clone(bundle)
    drafted.pop("id", None)
    for key in ("versionId", "lastUpdated", "source"):
        drafted.get("meta", {}).pop(key, None)
    own = drafted.get("identifier", {})
    if isinstance(own, dict) and not (own.get("system") and own.get("value")):
        value = digest(drafted).removeprefix("sha256:")
        drafted["identifier"] = {"system": host.guide.identifier_system("proposal"), "value": value}
    return drafted


def _check_valid(host: Host, bundle: Resource) -> None:
    """Judged as a plan judges it, or a mere warning would be given as the cause of a refusal."""
    issues = Standards.of((), host.definitions, None).proposal_issues(bundle)
    if has_errors(issues):
        raise Invalid("This is not a valid proposal.", issues)


def _with_meta(bundle: Resource, key: str, items: list[Resource]) -> Resource:
    return {**bundle, "meta": {**bundle.get("meta", {}), key: items}}


def _signed(bundle: Resource, author: str) -> Resource:
    signature = extension("proposal-author", valueUri=author)
    others = objects(bundle.get("meta"), "extension")
    others = [item for item in others if item.get("url") != signature["url"]]
    return _with_meta(bundle, "extension", [*others, signature])


def _labelled(bundle: Resource, labels: Sequence[Resource]) -> Resource:
    own = objects(bundle.get("meta"), "security")
    held = [(label.get("system"), label.get("code")) for label in own]
    added = [label for label in labels if (label.get("system"), label.get("code")) not in held]
    return _with_meta(bundle, "security", own + added) if added else bundle


def _authors(host: Host, bundle: Resource, marker: Marker | None = None) -> tuple[str, ...]:
    signatures = extensions(bundle.get("meta"), host.guide.url("proposal-author"))
    names = [str(item.get("valueUri", "")) for item in signatures]
    if marker is not None and marker.is_task:
        names += marker.authors
    return tuple(dict.fromkeys(host.local(name) or name for name in names if name))
