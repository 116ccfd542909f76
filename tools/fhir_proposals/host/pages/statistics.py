"""How reviewers decide, as charts."""

from datetime import timedelta

from starlette.responses import Response

from fhir_proposals.host.pages.rendering import names_of
from fhir_proposals.host.pages.visit import Visit
from fhir_proposals.review import stats

_PERIODS = {"7": "Last 7 days", "30": "Last 30 days", "all": "All time"}


def show(visit: Visit) -> Response:
    """The decisions of one period."""
    host, days = visit.host, visit.request.query_params.get("days", "")
    days = days if days in _PERIODS else "30"
    figures = stats(host, since=None if days == "all" else host.clock() - timedelta(int(days)))
    tallies = figures.reviewers.values()
    return visit.page(
        "statistics",
        figures=figures,
        days=days,
        periods=_PERIODS,
        names=names_of(host, figures.reviewers),
        most=max([1, *(tally.approved + tally.rejected for tally in tallies)]),
        reasons=host.guide.codes("rejection-reason"),
    )
