"""The page of one review: the view, its evidence, and what this reviewer may do."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from starlette.responses import Response

from fhir_proposals.fhir.text import printable
from fhir_proposals.host.pages.overtaking import brought_up_to_date
from fhir_proposals.host.pages.rendering import names_of
from fhir_proposals.host.pages.selection import ticks_for
from fhir_proposals.host.pages.showing import sealed_showing
from fhir_proposals.host.pages.visit import Notice, Visit
from fhir_proposals.proposal.groups import select
from fhir_proposals.proposal.view import EntryView, View, render_fragment
from fhir_proposals.proposal.view.quoting import without_isolates
from fhir_proposals.review import (
    Blocked,
    ProposalState,
    Review,
    ReviewError,
    check_approval,
    open_review,
    to_confirm,
    with_obstacles,
)
from fhir_proposals.review.decision.preconditions import approvable

_GROUPS_JUDGED = 50
"""Past this many, a group is judged only once it has been chosen."""


class GroupChoice(NamedTuple):
    """One group in the form."""

    id: str
    entries: list[EntryView]
    obstacle: str
    """Why this reviewer cannot approve it by itself, if they cannot approve the whole either."""


def show(visit: Visit) -> Response:
    """The review as it is now."""
    since = visit.request.query_params.get("since")
    review = open_review(visit.host, visit.task, reviewer=visit.user, since=since or None)
    return review_page(visit, review, visit.notice())


def review_page(visit: Visit, review: Review, notice: Notice | None, status: int = 200) -> Response:
    """The page, with a form that was sent and not taken still filled in."""
    if review.task and review.task.awaits_decision:
        review = with_obstacles(visit.host, review, probe=True)
    view, in_context = review.shown, visit.session.patient
    can_decide = view.is_open and (review.state.is_waiting or review.state is ProposalState.FAILED)
    obstacle, groups = _choices(visit, review) if can_decide else ("", [])
    return visit.page(
        "review",
        status,
        notice=brought_up_to_date(notice, review, visit.user),
        review=review,
        fragment=render_fragment(_naming_owner(visit, view), evidence=False),
        path=visit.review_path,
        other_patient=in_context and review.plan.patient != f"Patient/{in_context}",
        can_decide=can_decide,
        obstacle=obstacle,
        groups=groups,
        to_confirm=set(to_confirm(select(review.plan))),
        reasons=visit.host.guide.codes("rejection-reason"),
        showing=can_decide and sealed_showing(visit, review),
        ticks=ticks_for(visit, review),
        sent=visit.form or (notice.typed if notice else {}),
    )


def _naming_owner(visit: Visit, view: View) -> View:
    if not (view.standing and (owner := view.standing.owner)):
        return view
    name = without_isolates(names_of(visit.host, [owner])[owner])
    return replace(view, standing=replace(view.standing, owner=name))


def _choices(visit: Visit, review: Review) -> tuple[str, list[GroupChoice]]:
    host, entries, groups = visit.host, review.shown.entries, review.plan.groups
    reviewer = visit.session.caller.reviewer(host)
    obstacle = _why_not(partial(check_approval, host, review, reviewer), visit)

    def alone(group: str) -> str:
        if len(groups) == 1 or not obstacle:
            return obstacle
        judge = partial(approvable, host, review, reviewer, [group])
        return _why_not(judge, visit) if len(groups) <= _GROUPS_JUDGED else ""

    return obstacle, [
        GroupChoice(g.id, [entries[i] for i in g.entries], alone(g.id)) for g in groups
    ]


def _why_not(check: Callable[[], object], visit: Visit) -> str:
    try:
        check()
    except Blocked as error:
        causes = " ".join(dict.fromkeys(issue.message for issue in error.issues[:3]))
        return printable(f"It cannot be approved as it stands. {causes}")
    except ReviewError as error:
        return printable(str(error).replace(str(visit.user), visit.session.name))
    return ""
