"""Plan many reviews side by side, so that each round of their reads is one request."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Condition
from typing import TypeVar

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.review.charts import CachedChart

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def in_lockstep(
    chart: CachedChart, items: Sequence[_Item], work: Callable[[_Item, Chart], _Result]
) -> list[Future[_Result]]:
    """Do `work` on each item in a thread of its own, and wait for all.

    A read waits until every thread needs one or has finished, and then all are sent at once.
    """
    shared = _Rounds(chart)

    def run(item: _Item) -> _Result:
        with shared.turn:  # One works at a time, so the threads share caches safely.
            try:
                return work(item, shared)
            finally:
                shared.leave()

    futures = []
    # None starts until all are counted. After Ctrl-C here, none waits for one that never came.
    with ThreadPoolExecutor(max(len(items), 1)) as pool, shared.turn:
        for item in items:
            futures.append(pool.submit(run, item))
            shared.join()
    return futures


class _Rounds:
    def __init__(self, chart: CachedChart) -> None:
        self.turn = Condition()
        self.relative = chart.relative
        self._chart = chart
        self._working, self._waiting, self._round = 0, 0, 0

    def read_many(self, refs: Sequence[str]) -> Mapping[str, Resource | None]:
        if any(ref not in self._chart.read for ref in refs):
            self._wait_for(refs, ())
        return self._chart.read_many(refs)

    def search_many(self, queries: Sequence[str]) -> Mapping[str, list[Resource]]:
        if any(query not in self._chart.found for query in queries):
            self._wait_for((), queries)
        return self._chart.search_many(queries)

    def join(self) -> None:
        self._working += 1

    def leave(self) -> None:
        self._working -= 1
        self.turn.notify()

    def _wait_for(self, refs: Sequence[str], queries: Sequence[str]) -> None:
        self._chart.expect(refs, queries)
        self._waiting += 1
        current = self._round
        self.turn.wait_for(lambda: self._round > current or self._waiting >= self._working)
        if self._round == current:
            self._round, self._waiting = current + 1, 0
            self.turn.notify_all()
            self._chart.prefetch()
