"""Carry the groups that a reviewer ticked over to the page that asks again."""

from hashlib import sha256
from typing import NamedTuple
from urllib.parse import urlencode

from fhir_proposals.host.pages.visit import Visit
from fhir_proposals.review import Review
from fhir_proposals.review.execution.recovery import groups_last_approved


class Ticks(NamedTuple):
    """The groups that a form starts with."""

    offered: str
    """A hash of the groups and their changes, which the form sends back with those chosen."""
    groups: tuple[str, ...] | None
    """None if nothing has been chosen yet."""
    cleared: bool = False
    """Whether a choice was made among other changes than these."""


def ticks_for(visit: Visit, review: Review) -> Ticks:
    """What was ticked before. Asking again must never widen an approval."""
    groups = [group.entries for group in review.plan.groups]
    offered = sha256(repr((review.digest, groups)).encode()).hexdigest()[:12]
    sent = visit.form if "offered" in visit.form else visit.request.query_params
    if "offered" not in sent:
        is_retry = bool(review.task and review.task.issues)
        return Ticks(offered, (is_retry and groups_last_approved(review)) or None)
    if sent["offered"] != offered:
        return Ticks(offered, (), cleared=True)
    return Ticks(offered, tuple(sent.getlist("group")))


def ticks_as_query(visit: Visit) -> str:
    """The choice in the form that was sent. In the URL, it also outlasts a reload."""
    names = ("offered", "group") if "offered" in visit.form else ()
    return urlencode({name: visit.form.getlist(name) for name in names}, doseq=True)
