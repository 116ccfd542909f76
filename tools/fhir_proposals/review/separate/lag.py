"""Allow for a chart server whose searches lag behind its writes.

The claim is on another server, so it cannot show that they have caught up. Only the one write can.
"""

from contextlib import suppress
from heapq import nlargest
from itertools import islice

from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.issues import Issue
from fhir_proposals.fhir.lookup import text
from fhir_proposals.fhir.references import reference_to
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.review.charts import REFUSALS
from fhir_proposals.review.host import REMEMBERED_LAGS, Host
from fhir_proposals.review.records.elements import search_url
from fhir_proposals.review.records.task import ReviewTask
from fhir_proposals.review.records.task_store import is_for_our_chart, task_search, tasks_among
from fhir_proposals.review.result import ChartWrite
from fhir_proposals.store.scratch import LONGEST_LAG, lag_waits

_MOST_READ = 1000
"""Tasks read to find the latest, in a Store that serves other charts too, or does not sort."""


def wait_out_lag(host: Host, patient: str | None) -> None:
    """Give search the time that it is known to need, to find what was written before the claim."""
    if host.chart_server is None:
        return
    on_record = [task.search_lag for task in _latest_applied(host, patient)]
    if seconds := max([host.chart_lag, *host.chart_lags_seen, *on_record]):
        host.sleep(min(seconds, LONGEST_LAG))


def wait_until_searchable(
    host: Host, entry: EntryPlan, write: ChartWrite
) -> tuple[float, list[Issue]]:
    """Wait until a search shows the write, and so all before it. Gives the lag, and any warning.

    Meanwhile the Task is still executing, which holds back an approval that could repeat the write.
    """
    start = host.clock()
    with suppress(Error):  # The write is made, and a search that fails must not hide that.
        for waited in lag_waits(host.sleep):
            lag = waited and max(waited, round((host.clock() - start).total_seconds(), 1))
            if host.with_retries(lambda: _is_searchable(host, entry, write)):
                host.chart_lags_seen.append(lag)
                return lag, []
        host.chart_lags_seen.append(lag)
        message = (
            f"After {LONGEST_LAG:.0f} s a search of the chart does not show the change to "
            f"{write.reference}. So it could also have missed a duplicate or a new allergy."
        )
        return lag, [Issue("warning", "search-lags", message, code="transient")]
    return 0, []


def _latest_applied(host: Host, patient: str | None) -> list[ReviewTask]:
    """This chart's last applied Tasks, by the best search that the Store and the token allow."""
    newest_first = task_search("completed", _sort="-_lastUpdated", _count=2 * REMEMBERED_LAGS)
    searches = [newest_first, task_search("completed")]
    if patient:
        searches.append(task_search("completed", patient=host.in_chart(patient)))
    for search in searches:
        with suppress(*REFUSALS):
            found: list[ReviewTask] = []
            for resource in islice(host.client.iter_search(search), _MOST_READ):
                found += [t for t in tasks_among(host, [resource]) if is_for_our_chart(host, t)]
                if len(found) == REMEMBERED_LAGS and found == _newest(found):
                    break
            return _newest(found)
    return []


def _newest(tasks: list[ReviewTask]) -> list[ReviewTask]:
    return nlargest(REMEMBERED_LAGS, tasks, lambda task: text(task.resource, "meta", "lastUpdated"))


def _is_searchable(host: Host, entry: EntryPlan, write: ChartWrite) -> bool:
    found = host.chart.search(search_url(entry.type, _id=write.reference.partition("/")[2]))
    versions = [version_of(each) for each in found if reference_to(each) == write.reference]
    if write.action == "create":
        return bool(versions)
    return entry.current_version not in versions
