"""Reviews that are planned side by side."""

import threading
from concurrent.futures import ThreadPoolExecutor

from fhir_proposals.review.charts import CachedChart
from fhir_proposals.review.worklist.lockstep import in_lockstep
from fhir_proposals.store.sandbox import Sandbox


def test_threads_do_not_wait_for_one_that_could_not_be_started(monkeypatch):
    submit, ended = ThreadPoolExecutor.submit, []

    def only_two(pool, work, item):
        if item == 2:
            raise RuntimeError("can't start new thread")
        return submit(pool, work, item)

    def sweep():
        chart = CachedChart(Sandbox().client())
        try:
            in_lockstep(chart, range(3), lambda item, shared: shared.read_many([f"Task/{item}"]))
        except RuntimeError:
            ended.append(sorted(chart.read))

    monkeypatch.setattr(ThreadPoolExecutor, "submit", only_two)
    (thread := threading.Thread(target=sweep, daemon=True)).start()
    thread.join(10)
    assert ended == [["Task/0", "Task/1"]]
