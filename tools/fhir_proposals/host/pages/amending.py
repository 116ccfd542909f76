"""The form in which a reviewer changes a value or leaves a change out."""

import re
from typing import NamedTuple

from starlette.responses import Response

from fhir_proposals.host.pages.deciding import indexes_in, to_changed_review
from fhir_proposals.host.pages.notices import notice_of_refusal
from fhir_proposals.host.pages.showing import sealed_showing, showing_in
from fhir_proposals.host.pages.visit import Notice, Visit
from fhir_proposals.host.refusals import SIGNED_OUT, Refusal
from fhir_proposals.review import AmendableValue, Review, amend, amendable_values, open_review

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_MOMENT = re.compile(rf"(?P<local>{_DATE.pattern}T\d\d:\d\d):[\d.]+(?P<zone>Z|[+-]\d\d:\d\d)")
_TEXTS = ("string", "markdown")
_NUMBERS = ("decimal", "integer", "positiveInt", "unsignedInt")


class FormField(NamedTuple):
    """A value as a browser edits it. `control` is textarea, number, or the type of an input."""

    value: AmendableValue
    control: str
    text: str
    zone: str = ""
    """The offset of a time, which a browser's control has no place for."""

    def as_fhir(self, typed: str) -> str:
        """What was typed, as the value to store."""
        if typed == self.text:
            return self.value.value
        return f"{typed[:16]}:00{self.zone}" if self.zone and typed else typed


def show(visit: Visit) -> Response:
    """The form, with what is proposed."""
    review = open_review(visit.host, visit.task)
    if not (review.shown.is_open and review.state.is_waiting):
        return visit.to_review(Notice("note", "This can no longer be amended"))
    return _form(visit, review, None)


def save(visit: Visit) -> Response:
    """Store the reviewer's version, and show its plan. A refusal keeps what was typed."""
    host, showing = visit.host, showing_in(visit)
    reviewer, review = visit.session.caller.reviewer(host), open_review(host, visit.task)
    dropped = indexes_in(visit, "drop")
    values = {
        field.value.key: field.as_fhir(visit.form[field.value.key])
        for field in _fields(review)
        if field.value.key in visit.form and field.value.entry not in dropped
    }
    try:
        with visit.refusing():
            amended = amend(host, review, reviewer, view=showing.view, values=values, drop=dropped)
    except Refusal as refusal:
        if refusal.code in SIGNED_OUT:
            raise
        if refusal.code == "stale-view":
            return to_changed_review(visit, showing)
        notice = notice_of_refusal(refusal)._replace(title="Your version was not saved")
        return _form(visit, review, notice, host.guide.refusals[refusal.code].status)
    if amended.digest == review.digest:
        return visit.to_review(Notice("note", "You changed nothing"))
    lines = ["Nothing is in the chart yet. Check the new plan below, and then decide."]
    notice = Notice("note", "Your version is ready to review", lines)
    return visit.to_review(notice, f"since={showing.version}")


def _form(visit: Visit, review: Review, notice: Notice | None, status: int = 200) -> Response:
    fields: dict[int, list[FormField]] = {entry.index: [] for entry in review.plan.entries}
    for field in _fields(review):
        fields[field.value.entry].append(field)
    return visit.page(
        "amend",
        status,
        notice=notice,
        view=review.shown,
        fields=fields,
        path=visit.review_path,
        showing=visit.form.get("shown") or sealed_showing(visit, review),
        sent=visit.form,
    )


def _fields(review: Review) -> list[FormField]:
    return [_field(value) for value in amendable_values(review)]


def _field(value: AmendableValue) -> FormField:
    if value.type in _TEXTS:
        return FormField(value, "textarea", value.value)
    if value.type in _NUMBERS:
        return FormField(value, "number", value.value)
    if moment := _MOMENT.fullmatch(value.value):
        return FormField(value, "datetime-local", moment["local"], moment["zone"])
    return FormField(value, "date" if _DATE.fullmatch(value.value) else "text", value.value)
