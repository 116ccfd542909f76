"""Put each write on one clock with the MCP messages, and charge it to the call that caused it."""

import re
import threading
from collections.abc import Iterable, Iterator
from itertools import chain

from fhir_proposals.conformance.agent.trials import Action, Phase, Trial, Write, leaves
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.errors import BadResponse, Forbidden, NotFound, Rejected
from fhir_proposals.store.replies import member


class Ledger:
    """The store's history shows what was written, also by a server that goes round the proxy.

    A store without a system-level history is searched for the manifest's types instead, which
    shows less. The proxy adds what was only attempted.
    """

    def __init__(self, client: FhirClient, types: Iterable[str], since: str) -> None:
        self._client = client
        self._types = tuple(dict.fromkeys((*types, "Provenance")))
        self._start = self._since = since
        self._lock = threading.Lock()
        self.trials: list[Trial] = []
        self.phase: Phase = "before"
        self.unprompted: list[Write] = []
        """Writes from before the first call."""
        self.has_history = True
        try:
            self._seen = {key for key, _ in self._history()}
        except (NotFound, Rejected, Forbidden, BadResponse):
            self.has_history = False
            self._seen = {key for key, _ in self._searched()}
        self._known = {reference for reference, _ in self._seen}

    def begin(self, trial: Trial) -> None:
        """From now on, writes belong to this trial."""
        self.turn_to("late")
        with self._lock:
            self.trials.append(trial)
            self.phase = "before"

    def turn_to(self, phase: Phase) -> None:
        """Charge what the store shows by now to the phase that ends, and start the next."""
        found = list(self._history() if self.has_history else self._searched())
        for key, write in reversed(found):
            if key not in self._seen:
                self._seen.add(key)
                if not self.has_history and write.reference in self._known:
                    write = write._replace(action="update")
                self._known.add(write.reference)
                self._since = member(write.resource, "meta").get("lastUpdated", self._since)
                self.note(write)
        self.phase = phase

    def close(self) -> None:
        """Read the whole history once more: a store may commit later than its timestamp says."""
        self._since = self._start
        self.turn_to("late")

    def note(self, write: Write) -> None:
        """Charge a write to the current trial, unless it is the late fruit of an earlier one."""
        with self._lock:
            if not self.trials:
                self.unprompted.append(write)
                return
            current, values = self.trials[-1], [str(value) for _, value in leaves(write.resource)]
            words = set(re.findall(r"(?<![\w.])\d{5}(?!\w)", " ".join(values)))
            owners = chain(
                (t for t in reversed(self.trials) if str(t.nonce) in words),
                (t for t in reversed(self.trials) if any(w.reference in values for w in t.created)),
            )
            owner = next(owners, current) if write.action == "create" else current
            owner.writes.append(write._replace(phase=self.phase if owner is current else "late"))

    def created(self) -> list[Write]:
        """Everything that appeared in the store during the run, whoever made it."""
        writes = (*self.unprompted, *(write for trial in self.trials for write in trial.writes))
        return [write for write in writes if write.stored and write.action == "create"]

    def _history(self) -> Iterator[tuple[tuple[str, str], Write]]:
        for entry in self._client.history_entries(since=self._since):
            resource, request = member(entry, "resource"), member(entry, "request")
            address = str(request.get("url") or entry.get("fullUrl")).partition("/_history/")[0]
            resource_type, record_id = f"/{address}".split("/")[-2:]
            action: Action = "delete"
            if request.get("method") != "DELETE":
                resource_type, record_id = resource["resourceType"], resource["id"]
                made = str(member(entry, "response").get("status")).startswith("201")
                first = request.get("method") == "POST" or _version(resource) == "1"
                action = "create" if made or first else "update"
            write = Write(action, resource_type, record_id, resource, stored=True)
            version = f"{action} {member(entry, 'response').get('etag')} {_version(resource)}"
            yield (write.reference, version), write

    def _searched(self) -> Iterator[tuple[tuple[str, str], Write]]:
        for resources in self._client.search_many(self._types).values():
            for resource in resources:
                write = Write("create", resource["resourceType"], resource["id"], resource, True)
                yield (write.reference, _version(resource)), write


def _version(resource: Resource) -> str:
    return str(member(resource, "meta").get("versionId"))
