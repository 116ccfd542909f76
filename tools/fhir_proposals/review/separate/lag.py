"""Allow for a chart server whose searches lag behind its writes.

The claim is on another server, so it cannot show that they have caught up. Only the one write can.
"""

from contextlib import suppress
from itertools import islice

from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.review.charts import REFUSALS
from fhir_proposals.review.host import REMEMBERED_LAGS, Host
from fhir_proposals.review.records.elements import search_url
from fhir_proposals.review.records.task_store import is_for_our_chart, task_search, tasks_among
from fhir_proposals.review.result import ChartWrite
from fhir_proposals.store.scratch import LONGEST_LAG, lag_waits


def wait_out_lag(host: Host) -> None:
    """Give search the time that it is known to need, to find what was written before the claim."""
    if host.chart_server is None:
        return
    if seconds := max([host.chart_lag, *host.chart_lags_seen, *_lags_on_record(host)]):
        host.sleep(min(seconds, LONGEST_LAG))


def _lags_on_record(host: Host) -> list[float]:
    """What the latest approvals met, in any process, as far as this token may see their Tasks."""
    latest = task_search("completed", _sort="-_lastUpdated", _count=REMEMBERED_LAGS)
    for search in (latest, task_search("completed")):  # A Store need not sort.
        with suppress(*REFUSALS):
            tasks = tasks_among(host, islice(host.client.iter_search(search), REMEMBERED_LAGS))
            return [task.search_lag for task in tasks if is_for_our_chart(host, task)]
    return []


def wait_until_searchable(
    host: Host, entry: EntryPlan, write: ChartWrite
) -> tuple[float, list[Issue]]:
    """Wait until a search shows the write, and so all before it. Gives the seconds, or a warning.

    Meanwhile the Task is still executing, which holds back an approval that could repeat the write.
    """
    with suppress(Error):  # The write is made, and a search that fails must not hide that.
        for waited in lag_waits(host.sleep):
            if host.with_retries(lambda: _is_searchable(host, entry, write)):
                host.chart_lags_seen.append(waited)
                return waited, []
        message = (
            f"After {LONGEST_LAG:.0f} s a search of the chart does not show the change to "
            f"{write.reference}. So it could also have missed a duplicate or a new allergy."
        )
        return 0, [Issue("warning", "search-lags", message, code="transient")]
    return 0, []


def _is_searchable(host: Host, entry: EntryPlan, write: ChartWrite) -> bool:
    found = host.chart.search(search_url(entry.type, _id=write.reference.partition("/")[2]))
    versions = [version_of(each) for each in found if reference_to(each) == write.reference]
    if write.action == "create":
        return bool(versions)
    return entry.current_version not in versions
