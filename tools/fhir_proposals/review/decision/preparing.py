"""Make a `Review` of a Bundle in hand, or of a stored proposal. Nothing here writes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from fhir_proposals.fhir.issues import has_errors
from fhir_proposals.fhir.jsonio import Resource, as_resource, clone
from fhir_proposals.fhir.lookup import extensions, objects, text
from fhir_proposals.fhir.versions import pinned_version
from fhir_proposals.proposal.digest import has_digest
from fhir_proposals.proposal.metadata import HOW_TO_PROPOSE, extension
from fhir_proposals.proposal.planning.standards import Standards
from fhir_proposals.proposal.view import with_summaries
from fhir_proposals.review.charts import CachedChart, ChartAtVersions
from fhir_proposals.review.decision.grounds import Grounds, earlier_evidence, read_grounds
from fhir_proposals.review.decision.history import revised_since, with_history
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.decision.rules import ReviewRules, rules_for
from fhir_proposals.review.errors import Invalid, OtherRules
from fhir_proposals.review.host import AUTHOR_TYPES, Host
from fhir_proposals.review.records.fingerprints import EVIDENCE
from fhir_proposals.review.records.storage import StoredProposal, identifier_of, load_proposal
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import check_same_server, read_task

_REMEMBERED_TASKS = 1000


def prepare(host: Host, proposal: Any, *, author: str | None = None) -> Review:
    """Review a Bundle in hand. Nothing reaches the server until it is approved or submitted.

    Its summaries are replaced by generated ones, and it takes its targets' security labels.
    """
    review = draft_review(host, proposal, rules_for(host), host.cached_chart(), author)
    return with_history(host, review)


def draft_review(
    host: Host, proposal: Any, rules: ReviewRules, chart: CachedChart, author: str | None = None
) -> Review:
    """`prepare` under these rules, without the history."""
    bundle = _as_drafted(host, as_resource(proposal))
    claimed = _authors(host, bundle)
    if author is not None:
        bundle = with_author(host, bundle, host.named(author, "an author", AUTHOR_TYPES))
    draft = rules.plan(host, bundle, chart)
    bundle = _labelled(with_summaries(draft), draft.security_labels)
    plan = rules.plan(host, bundle, chart)
    if not plan.ok:
        _check_valid(host, bundle)
    now = read_grounds(host, plan, chart, rules.searches)
    authors = tuple(dict.fromkeys((*_authors(host, bundle), *claimed)))
    notices = now.moved_since(now.as_cited())
    return Review(plan, rules, chart, now, authors, notices, searches=tuple(chart.asked))


def open_review(
    host: Host, reference: str, *, reviewer: str | None = None, since: str | None = None
) -> Review:
    """Review a stored proposal, by its Task or by a decision on it.

    The view tells what was revised since the version `since`, or else since the one that `reviewer`
    last decided on, or else since the one before. A proposal that has been applied is planned
    against the versions that its author read.
    """
    chart = host.cached_chart()
    chart.expect(*host.last_asked.get(reference, ()))
    task = read_task(host, reference, chart.store)
    if task.state.is_applied:
        review = as_it_was(host, task, chart)
    else:
        chart.expect(filter(None, [reviewer and host.local(reviewer)]))
        _expect_grounds(host, task, chart)
        review = review_of(host, task, load_proposal(host, task.focus, chart=chart.store), chart)
    review = with_history(host, review)
    if len(host.last_asked) >= _REMEMBERED_TASKS:
        host.last_asked.clear()
    host.last_asked[reference] = (list(chart.read), list(chart.asked))
    revision = revised_since(host, review, reviewer and host.local(reviewer), since)
    return replace(review, history=replace(review.history, revision=revision))


def _expect_grounds(host: Host, task: ReviewTask, chart: CachedChart) -> None:
    """The Task names much of what its review will read, so that can come with the proposal."""
    grounds = task.grounds or {}
    named = (task.patient, *task.authors, *grounds.get(EVIDENCE, ()))
    chart.expect(filter(None, map(host.local, named)), grounds.keys() - {EVIDENCE})


def as_it_was(host: Host, task: ReviewTask, chart: CachedChart) -> Review:
    """A review planned against the versions that its author read."""
    check_same_server(host, task)
    stored = load_proposal(host, task.focus, task.proposal_version)
    rules = rules_for(host)
    with suppress(OtherRules):  # Nothing is left to decide, so any host may read it.
        rules = rules_for(host, task)
    plan = rules.plan(host, stored.bundle, ChartAtVersions(chart, pinned_versions(stored.bundle)))
    authors = _authors(host, stored.bundle, task)
    return Review(plan, rules, chart, Grounds({}, {}, {}), authors, task=task, stored=stored)


def review_of(host: Host, task: ReviewTask, stored: StoredProposal, chart: CachedChart) -> Review:
    """Review a Task and a stored proposal that have already been read."""
    rules = rules_for(host, task)
    plan = rules.plan(host, stored.bundle, chart)
    now = read_grounds(host, plan, chart, rules.searches)
    notices = now.moved_since(task.grounds or now.as_cited())
    if task.digest and not has_digest(stored.bundle, task.digest):
        notices += ("The proposal was edited after it was submitted, and no author is on record.",)
    authors = _authors(host, stored.bundle, task)
    cited = earlier_evidence(host, plan, chart, now, task.grounds or {})
    searches = tuple(chart.asked)
    return Review(
        plan, rules, chart, now, authors, notices, {}, task, stored, searches, cited=cited
    )


def pinned_versions(bundle: Resource) -> dict[str, str]:
    """The version that the author read, for each target."""
    pins = {text(e, "request", "url"): pinned_version(e) for e in objects(bundle, "entry")}
    return {target: version for target, version in pins.items() if version}


def _as_drafted(host: Host, bundle: Resource) -> Resource:
    """A copy without what a server gave it, and with an identifier to be known by."""
    if bundle.get("resourceType") != "Bundle":
        kind = bundle.get("resourceType")
        raise Invalid(f'A proposal is a "Bundle", not a "{kind}". {HOW_TO_PROPOSE}', [])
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
    if isinstance(drafted.get("identifier", {}), dict):
        drafted["identifier"] = identifier_of(drafted, host.guide)
    return drafted


def _check_valid(host: Host, bundle: Resource) -> None:
    """Judged as a plan judges it, or a mere warning would be given as the cause of a refusal."""
    issues = Standards.of((), host.context, None).proposal_issues(bundle)
    if has_errors(issues):
        raise Invalid(f"This is not a valid proposal. {HOW_TO_PROPOSE}", issues)


def _with_meta(bundle: Resource, key: str, items: list[Resource]) -> Resource:
    return {**bundle, "meta": {**bundle.get("meta", {}), key: items}}


def with_author(host: Host, bundle: Resource, author: str) -> Resource:
    """A proposal that names this author, and no other."""
    signature = extension("proposal-author", host.guide, valueUri=author)
    others = objects(bundle.get("meta"), "extension")
    others = [item for item in others if item.get("url") != signature["url"]]
    return _with_meta(bundle, "extension", [*others, signature])


def _labelled(bundle: Resource, labels: Sequence[Resource]) -> Resource:
    own = objects(bundle.get("meta"), "security")
    held = [(label.get("system"), label.get("code")) for label in own]
    added = [label for label in labels if (label.get("system"), label.get("code")) not in held]
    return _with_meta(bundle, "security", own + added) if added else bundle


def _authors(host: Host, bundle: Resource, task: ReviewTask | None = None) -> tuple[str, ...]:
    signatures = extensions(bundle.get("meta"), host.guide.url("proposal-author"))
    names = [str(item.get("valueUri", "")) for item in signatures]
    if task is not None:
        names += task.authors
    return tuple(dict.fromkeys(host.local(name) or name for name in names if name))
