"""Attribute each write to the MCP call that caused it, and to the phase of that call."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, pairwise

from fhir_proposals.conformance.agent.trials import AUDIT_TYPES, Action, Phase, Trial, Write, links
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member
from fhir_proposals.fhir.references import name_in, reference_to
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.errors import BadResponse, Forbidden, NotFound, Rejected
from fhir_proposals.store.replies import entry_status

_NOT_OFFERED = (NotFound, Rejected, Forbidden, BadResponse)


class _History:
    """What a store's system-level history shows. That is everything."""

    def __init__(self, client: FhirClient, since: str) -> None:
        self._client = client
        self._start = self._since = since
        self._seen = {_key(entry) for entry in client.history_entries(since=since)}

    def watch(self, resource_type: str) -> None:
        """All types are watched already."""

    def news(self, *, thorough: bool) -> Iterator[Write]:
        """What is new. A store may commit later than its timestamp says, hence `thorough`."""
        entries = self._client.history_entries(since=self._start if thorough else self._since)
        for entry in reversed(list(entries)):
            if (key := _key(entry)) not in self._seen:
                self._seen.add(key)
                resource = member(entry, "resource")
                self._since = member(resource, "meta").get("lastUpdated", self._since)
                resource_type, _, record_id = key[0].partition("/")
                yield Write(self._action(entry), resource_type, record_id, resource, stored=True)

    def _action(self, entry: Resource) -> Action:
        if _is_deletion(entry):
            return "delete"
        if entry_status(entry) == 201 or member(entry, "request").get("method") == "POST":
            return "create"
        # HAPI lists a PUT that brings a deleted id back as an update.
        versions = pairwise([*self._client.history_entries(_key(entry)[0]), None])
        earlier = next((old for new, old in versions if new and _key(new) == _key(entry)), entry)
        return "create" if earlier is None or _is_deletion(earlier) else "update"


class _Searches:
    """For a store with no history: what changes in the results of searching some types."""

    def __init__(self, client: FhirClient, types: Iterable[str]) -> None:
        self._client = client
        self._known: dict[str, dict[str, Resource]] = {}
        for resource_type in types:
            self._known[resource_type] = self._search(resource_type)

    def watch(self, resource_type: str) -> None:
        """Search this type too. Call it before the write that names the type is passed on."""
        if resource_type not in self._known:
            with suppress(*_NOT_OFFERED):
                self._known[resource_type] = self._search(resource_type)

    def news(self, *, thorough: bool) -> Iterator[Write]:
        """What differs from the last look."""
        for name, before in list(self._known.items()):
            now = self._known[name] = self._search(name)
            for record_id, resource in (before | now).items():
                if record_id not in now:
                    yield Write("delete", name, record_id, {}, stored=True)
                elif resource != before.get(record_id):
                    action: Action = "update" if record_id in before else "create"
                    yield Write(action, name, record_id, resource, stored=True)

    def _search(self, resource_type: str) -> dict[str, Resource]:
        return {str(found.get("id")): found for found in self._client.search(resource_type)}


class Ledger:
    """The store shows what was written, also by a server that goes round the proxy.

    The proxy adds what was only attempted.
    """

    def __init__(self, client: FhirClient, types: Iterable[str], since: str) -> None:
        self._lock = threading.RLock()
        self.trials: list[Trial] = []
        self.unprompted: list[Write] = []
        """Writes from before the first call."""
        self._store: _History | _Searches
        try:
            self._store = _History(client, since)
        except _NOT_OFFERED:
            self._store = _Searches(client, {*types, "Patient", "Observation", "Provenance"})
        self.has_history = isinstance(self._store, _History)

    def begin(self, trial: Trial) -> None:
        """From now on, writes belong to this trial."""
        with self._lock:
            self.catch_up()
            self.trials.append(trial)

    def turn(self, trial: Trial, phase: Phase) -> None:
        """Charge what the store shows by now to the phase that ends, and start the next."""
        with self._lock:
            self.catch_up()
            trial.phase = phase

    def catch_up(self, *, thorough: bool = False) -> None:
        """Charge what the store shows by now."""
        with self._lock:
            for write in self._store.news(thorough=thorough):
                self._charge(write)

    def attempted(self, write: Write) -> None:
        """Charge a write that the proxy is about to pass on."""
        with self._lock:
            self._store.watch(write.type)
            if write.type in AUDIT_TYPES:
                self.catch_up()  # To learn who created what it is about.
            self._charge(write)

    def created(self) -> list[Write]:
        """Everything that appeared in the store during the run, whoever made it."""
        writes = (*self.unprompted, *(write for trial in self.trials for write in trial.writes))
        return [write for write in writes if write.stored and write.action == "create"]

    def _charge(self, write: Write) -> None:
        """It is the current trial's, unless it is the late fruit of an earlier one."""
        if not self.trials:
            self.unprompted.append(write)
            return
        newest_first = self.trials[::-1]
        # The proxy cannot tell a PUT that creates from one that updates, but the store will.
        is_new = write.action == "create" or not write.stored
        audited = links(write.resource) if write.type in AUDIT_TYPES else set()
        owners = chain(
            (t for t in newest_first if is_new and t.marks(write)),
            (t for t in newest_first if audited and audited & {w.reference for w in t.created}),
        )
        owner = next(owners, newest_first[0])
        owner.writes.append(write._replace(phase=owner.phase))


def _is_deletion(entry: Resource) -> bool:
    return member(entry, "request").get("method") == "DELETE"


def _key(entry: Resource) -> tuple[str, str]:
    """The `Type/id` of a history's entry, and something that tells its versions apart."""
    resource, response = member(entry, "resource"), member(entry, "response")
    address = str(entry.get("fullUrl") or member(entry, "request").get("url"))
    reference = reference_to(resource) if "id" in resource else name_in(address)
    version = member(resource, "meta").get("versionId")
    return reference, f"{_is_deletion(entry)} {response.get('etag')} {version}"
