"""Take a reviewer's decision from the form of a review."""

from starlette.responses import Response

from fhir_proposals.fhir.text import printable
from fhir_proposals.host.pages.notices import (
    NOT_KNOWN,
    is_held_up,
    notice_of_change,
    notice_of_refusal,
    notice_of_result,
)
from fhir_proposals.host.pages.overtaking import fingerprint
from fhir_proposals.host.pages.reviewing import review_page
from fhir_proposals.host.pages.selection import ticks_as_query
from fhir_proposals.host.pages.showing import Showing, showing_in
from fhir_proposals.host.pages.visit import Notice, Visit
from fhir_proposals.host.refusals import SIGNED_OUT, Refusal, perhaps_committing, took_effect
from fhir_proposals.review import Review, approve, open_review, reconcile, reject, settle
from fhir_proposals.review.errors import WriteInDoubt
from fhir_proposals.store.errors import ServerError

_LONGEST_KEPT = 2000
"""Of a comment that was typed and not sent. It travels in a cookie."""


def approve_shown(visit: Visit) -> Response:
    """Approve the chosen groups of the view that was shown."""
    host, showing, groups = visit.host, showing_in(visit), visit.form.getlist("group")
    if not groups:  # To `approve`, none means all.
        return _back(visit, Notice("stop", "Choose at least one change to approve"))
    reviewer, review = visit.session.caller.reviewer(host), open_review(host, visit.task)
    try:
        with visit.refusing(), perhaps_committing():
            result = took_effect(
                approve(
                    host,
                    review,
                    reviewer,
                    view=showing.view,
                    groups=groups,
                    shown_at=showing.time,
                    confirmed=indexes_in(visit, "confirmed"),
                )
            )
    except Refusal as refusal:
        if refusal.code in SIGNED_OUT:
            raise
        entries = [i for group in review.plan.groups if group.id in groups for i in group.entries]
        attempt = fingerprint(visit.user or "", showing.view, entries)
        if refusal.code == "stale-view" and not is_held_up(refusal):
            return to_changed_review(visit, showing, attempt)
        notice = notice_of_refusal(refusal)._replace(attempt=attempt)
        return _back(visit, notice, _since(showing, review))
    return _back(visit, notice_of_result(result, review))


def reject_shown(visit: Visit) -> Response:
    """Reject the view that was shown. If that is refused, what was typed stays in the form."""
    host, showing = visit.host, showing_in(visit)
    reviewer, review = visit.session.caller.reviewer(host), open_review(host, visit.task)
    reason = visit.form.get("reason", "")
    comment = visit.form.get("comment", "").replace("\r\n", "\n")
    try:
        with visit.refusing():
            result = reject(
                host,
                review,
                reviewer,
                reason=reason,
                comment=comment,
                view=showing.view,
                shown_at=showing.time,
            )
    except Refusal as refusal:
        if refusal.code in SIGNED_OUT:
            raise
        review = open_review(host, visit.task, since=_since(showing, review))
        stale = refusal.code == "stale-view"
        notice = notice_of_change(showing.news(review)) if stale else notice_of_refusal(refusal)
        attempt = fingerprint(visit.user or "", showing.view, (), reason, comment)
        status = host.guide.refusals[refusal.code].status
        return review_page(visit, review, notice._replace(attempt=attempt), status)
    return visit.to_review(notice_of_result(result, review))


def find_out(visit: Visit) -> Response:
    """Reconcile an execution whose outcome is unknown, and tell the reviewer the result."""
    try:
        result = reconcile(visit.host, visit.task)
    except WriteInDoubt:
        lines = [
            "That does not prove that it was not saved. A person has to look, and say so below."
        ]
        return visit.to_review(Notice("check", "The change cannot be found in the chart", lines))
    except ServerError as error:
        return visit.to_review(NOT_KNOWN._replace(lines=[*NOT_KNOWN.lines, printable(str(error))]))
    if result.applied:
        return visit.to_review(notice_of_result(result, open_review(visit.host, visit.task)))
    if result.issues:
        lines = [printable(issue.message) for issue in result.issues]
        return visit.to_review(Notice("check", "Please check the chart", lines))
    lines = ["It is certain now, and that attempt can no longer go through.", result.message]
    return visit.to_review(Notice("note", "The changes were not saved", lines))


def settle_doubt(visit: Visit) -> Response:
    """Record what the reviewer found in the chart. If that is refused, the form stays filled in."""
    host, form = visit.host, visit.form
    try:
        with visit.refusing():
            if form.get("written") not in ("yes", "no"):
                raise Refusal("bad-request", "Say whether the change is in the chart.")
            result = settle(
                host,
                visit.task,
                visit.session.caller.reviewer(host),
                written=form["written"] == "yes",
                comment=form.get("checked", "").replace("\r\n", "\n"),
                target=form.get("target", "").strip() or None,
            )
    except Refusal as refusal:
        if refusal.code in SIGNED_OUT:
            raise
        notice = notice_of_refusal(refusal)._replace(title="Your finding was not recorded")
        status = host.guide.refusals[refusal.code].status
        return review_page(visit, open_review(host, visit.task), notice, status)
    if result.applied:
        return visit.to_review(notice_of_result(result, open_review(host, visit.task)))
    return visit.to_review(Notice("note", "The change was not saved", [result.message]))


def indexes_in(visit: Visit, field: str) -> list[int]:
    """The entries whose box is ticked."""
    return [int(each) for each in visit.form.getlist(field) if each.isdecimal() and len(each) < 9]


def to_changed_review(visit: Visit, showing: Showing, attempt: str = "") -> Response:
    """Back to the review, which says what has moved since it was shown."""
    review = open_review(visit.host, visit.task)
    since = _since(showing, review)
    moved = ["The proposal was revised."] * bool(since) + showing.news(review)
    return _back(visit, notice_of_change(moved)._replace(attempt=attempt), since)


def _since(showing: Showing, review: Review) -> str | None:
    """The version that was shown, if the proposal has been revised since."""
    return showing.version if review.stored and review.stored.version != showing.version else None


def _back(visit: Visit, notice: Notice, since: str | None = None) -> Response:
    """Back to the review, with what was ticked and typed."""
    sent = {name: visit.form.get(name, "") for name in ("reason", "comment")}
    typed = {
        n: text.encode()[:_LONGEST_KEPT].decode(errors="ignore") for n, text in sent.items() if text
    }
    query = "&".join(filter(None, (since and f"since={since}", ticks_as_query(visit))))
    return visit.to_review(notice._replace(typed=typed), query)
