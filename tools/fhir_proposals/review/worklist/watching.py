"""Keep sweeping: when the server says that something changed, or by polling.

A notification only wakes the watcher, which then searches for what changed. So a lost or forged
one costs nothing but time, and the periodic full sweep catches deletions and expiry.
"""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import timedelta

from fhir_proposals.fhir.references import reference_to, references_in
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.review.host import TRANSIENT, Host
from fhir_proposals.review.records.elements import PAGE, instant, search_url
from fhir_proposals.review.worklist.subscriptions import RestHook
from fhir_proposals.review.worklist.sweeping import GRACE, Swept, sweep

_OVERLAP = timedelta(minutes=2)
"""Each poll looks this far back, for clocks that differ and transactions that commit late."""

_TICK = 0.2
"""Seconds between looks at `stop`."""


@dataclass
class Debouncer:
    """Gathers a burst of changes to one patient into one sweep."""

    quiet: float
    _due: dict[str, tuple[float, float]] = field(default_factory=dict)

    def touch(self, patient: str, now: float) -> None:
        """Note a change. A chart that never goes quiet is still swept, after five such waits."""
        latest = self._due[patient][1] if patient in self._due else now + 5 * self.quiet
        self._due[patient] = min(now + self.quiet, latest), latest

    def take(self, now: float) -> list[str]:
        """The patients whose wait is over."""
        ready = [patient for patient, (due, _) in self._due.items() if due <= now]
        for patient in ready:
            del self._due[patient]
        return ready


class _Changes:
    """Finds the patients whose open reviews rest on something that has changed."""

    def __init__(self, host: Host):
        self._host = host
        self._since = host.clock()
        self._seen: set[tuple[str, str]] = set()
        self._watching: dict[str, set[str]] = {}

    @property
    def types(self) -> set[str]:
        names = (name for names in self._watching.values() for name in names)
        return {"Task", *(name.partition("/")[0] for name in names)}

    def learn(self, swept: Iterable[Swept], patients: Iterable[str] | None) -> None:
        for patient in list(self._watching) if patients is None else patients:
            self._watching.pop(patient, None)
        for item in swept:
            self._watching.setdefault(item.patient, set()).update(item.watching)

    def poll(self) -> set[str]:
        host, started = self._host, self._host.clock()
        since = "ge" + instant(self._since - _OVERLAP)
        searches = [search_url(name, _lastUpdated=since, _count=PAGE) for name in self.types]
        reviews = search_url("Task", intent="proposal", _lastUpdated=since, _count=PAGE)
        if not any("Task" in names for names in self._watching.values()):
            searches = [search for search in searches if not search.startswith("Task?")]
        watchers = defaultdict(set)
        for patient, names in self._watching.items():
            for name in names:
                watchers[name].add(patient)

        patients, seen = set(), set()
        chart = host.cached_chart()
        chart.expect(queries=searches)
        changed = {**chart.store.search_many([reviews]), **chart.search_many(searches)}
        for search, found in changed.items():
            for resource in found:
                name = reference_to(resource)
                seen.add(change := (name, version_of(resource)))
                if change in self._seen:
                    continue
                about = {host.local(link) or "" for link in references_in(resource)}
                patients |= watchers[name] | (watchers[resource["resourceType"]] & about)
                if search == reviews:
                    patients |= {link for link in about if link.startswith("Patient/")}
        self._since, self._seen = started, seen
        return patients - {""}


def watch(
    host: Host,
    report: Callable[[Swept], None],
    *,
    stop: threading.Event,
    say: Callable[[str], None] = lambda _: None,
    subscribe: bool = True,
    endpoint: str | None = None,
    port: int = 0,
    interval: float = 30.0,
    debounce: float = 5.0,
    full_every: float = 900.0,
    grace: timedelta = GRACE,
) -> None:
    """Sweep until `stop` is set, reporting each review that was acted on. Times are seconds.

    The hook listens on a loopback `port`. A remote server reaches it through `endpoint`, the URL
    of a proxy of yours; without one it is polled every `interval`.
    """
    changes, waiting = _Changes(host), Debouncer(debounce)
    next_full = next_poll = not_before = 0.0
    mode = ""

    def run(patients: list[str] | None) -> None:
        swept = sweep(host, patients=patients, grace=grace)
        changes.learn(swept, patients)
        for item in swept:
            if item.action != "unchanged":
                report(item)

    with RestHook(
        host, enabled=subscribe and not host.chart_server, endpoint=endpoint, port=port
    ) as hook:
        while not stop.is_set():
            now = time.monotonic()
            try:
                if now >= next_full:
                    run(None)
                    next_full = time.monotonic() + full_every
                if ready := waiting.take(now):
                    run(ready)
                # A busy server notifies without pause, and must not be searched without pause.
                woken = now >= not_before and hook.woken()
                if woken or now >= next_poll or not hook.asked_for(changes.types):
                    not_before = now + debounce / 2
                    # A change made before a Subscription became active is found by this poll.
                    notified = hook.cover(changes.types)
                    for patient in changes.poll():
                        waiting.touch(patient, now)
                    next_poll = now + (full_every if notified else interval)
                    how = "Subscriptions" if notified else f"polling every {interval:g} s"
                    if how != mode:
                        say(f"Watching, by {(mode := how)}.")
            except TRANSIENT as error:
                if not mode:
                    raise
                answer = f"answered {error.status}" if error.status else "did not answer"
                say(f"The server {answer}. Trying again in {interval:g} s.")
                next_full = 0.0  # What was in hand is lost, and a full sweep makes up for it.
                stop.wait(interval)
            stop.wait(min(_TICK, interval))
