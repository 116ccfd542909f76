"""Take a reviewer's decision from the form of a review."""

from starlette.responses import Response

from fhir_proposals.fhir.text import printable
from fhir_proposals.host.pages.notices import (
    NOT_KNOWN,
    notice_of_change,
    notice_of_refusal,
    notice_of_result,
)
from fhir_proposals.host.pages.reviewing import review_page
from fhir_proposals.host.pages.showing import Showing, showing_in
from fhir_proposals.host.pages.visit import Notice, Visit
from fhir_proposals.host.refusals import SIGNED_OUT, Refusal, perhaps_committing, took_effect
from fhir_proposals.review import approve, open_review, reconcile, reject
from fhir_proposals.store.errors import ServerError


def approve_shown(visit: Visit) -> Response:
    """Approve the chosen groups of the view that was shown."""
    host, showing, groups = visit.host, showing_in(visit), visit.form.getlist("group")
    if not groups:  # To `approve`, none means all.
        return visit.to_review(Notice("stop", "Choose at least one change to approve"))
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
        if refusal.code == "stale-view":
            return to_changed_review(visit, showing)
        return visit.to_review(notice_of_refusal(refusal))
    return visit.to_review(notice_of_result(result, review))


def reject_shown(visit: Visit) -> Response:
    """Reject the view that was shown. If that is refused, what was typed stays in the form."""
    host, showing = visit.host, showing_in(visit)
    reviewer, review = visit.session.caller.reviewer(host), open_review(host, visit.task)
    reason, comment = visit.form.get("reason", ""), visit.form.get("comment", "")
    try:
        with visit.refusing():
            result = reject(
                host,
                review,
                reviewer,
                reason=reason,
                comment=comment.replace("\r\n", "\n"),
                view=showing.view,
                shown_at=showing.time,
            )
    except Refusal as refusal:
        if refusal.code in SIGNED_OUT:
            raise
        review = open_review(host, visit.task)
        stale = refusal.code == "stale-view"
        notice = notice_of_change(showing.news(review)) if stale else notice_of_refusal(refusal)
        return review_page(visit, review, notice, host.guide.refusals[refusal.code].status)
    return visit.to_review(notice_of_result(result, review))


def find_out(visit: Visit) -> Response:
    """Reconcile an execution whose outcome is unknown, and tell the reviewer the result."""
    try:
        result = reconcile(visit.host, visit.task)
    except ServerError as error:
        return visit.to_review(NOT_KNOWN._replace(lines=[*NOT_KNOWN.lines, printable(str(error))]))
    if result.applied:
        return visit.to_review(notice_of_result(result, open_review(visit.host, visit.task)))
    if result.issues:
        lines = [printable(issue.message) for issue in result.issues]
        return visit.to_review(Notice("check", "Please check the chart", lines))
    lines = ["It is certain now, and that attempt can no longer go through.", result.message]
    return visit.to_review(Notice("note", "The changes were not saved", lines))


def indexes_in(visit: Visit, field: str) -> list[int]:
    """The entries whose box is ticked."""
    return [int(each) for each in visit.form.getlist(field) if each.isdecimal() and len(each) < 9]


def to_changed_review(visit: Visit, showing: Showing) -> Response:
    """Back to the review, which says what has moved since it was shown."""
    review = open_review(visit.host, visit.task)
    revised = review.stored is not None and review.stored.version != showing.version
    moved = ["The proposal was revised."] * revised + showing.news(review)
    return visit.to_review(notice_of_change(moved), f"?since={showing.version}" * revised)
