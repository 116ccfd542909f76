"""The sandbox with the faults that real servers are known to have, one at a time."""

import re
import threading

import httpx

from fhir_proposals.fhir.jsonio import dumps, loads
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.sandbox import Sandbox


class FaultyServer:
    """`fault` names a method below, which may change a request before the sandbox sees it."""

    def __init__(self, fault=None, sandbox=None):
        self.sandbox = sandbox or Sandbox()
        self.fault = fault
        self._lock = threading.Lock()
        self._cache = {}

    def client(self, token=None):
        transport = httpx.MockTransport(self.respond)
        return FhirClient(Sandbox.BASE_URL, token, transport=transport, sleep=lambda _: None)

    def respond(self, request):
        with self._lock:
            return self._respond(request)

    def _respond(self, request):
        self.method, self.url, self.headers = request.method, request.url, request.headers.copy()
        self.body = loads(request.content) if request.content else None
        is_transaction = self.method == "POST" and self.url.path.endswith("/fhir")
        self.entries = self.body.get("entry", []) if is_transaction else []
        return (self.fault and getattr(self, self.fault)()) or self._forward()

    def _forward(self):
        content = b"" if self.body is None else dumps(self.body).encode()
        request = httpx.Request(self.method, self.url, headers=self.headers, content=content)
        return self.sandbox.respond(request)

    def _ignore_pins(self, method):
        if self.method == method:
            self.headers.pop("if-match", None)
        for entry in self.entries:
            if entry["request"]["method"] == method:
                entry["request"].pop("ifMatch", None)

    def _rewrite(self, pattern, replacement):
        if self.body is not None:
            self.body = loads(re.sub(pattern, replacement, dumps(self.body)))

    def _patches(self, kind):
        bodies = (entry.get("resource", {}) for entry in self.entries)
        return any(body.get("resourceType") == kind for body in bodies)

    def ignores_put_pins(self):
        self._ignore_pins("PUT")

    def ignores_patch_pins(self):
        self._ignore_pins("PATCH")

    def ignores_delete_pins(self):
        self._ignore_pins("DELETE")

    def is_not_atomic(self):
        if self.entries and (answer := self._forward()).is_success:
            return answer
        if self.entries:
            self.body["type"] = "batch"
        return None

    def rounds_decimals(self):
        self._rewrite(r"(?<=:)1\.50\b", "1.5")

    def strips_versions(self):
        self._rewrite(r"/_history/\w+", "")

    def lacks_json_patch(self):
        return httpx.Response(400) if self._patches("Binary") else None

    def ignores_fhirpath_patch(self):
        for entry in self.entries:
            if entry.get("resource", {}).get("resourceType") == "Parameters":
                del entry["resource"]["parameter"]

    def leaves_placeholders_in_patches(self):
        if self._patches("Binary") or self._patches("Parameters"):
            self.leaves_placeholders()

    def leaves_placeholders(self):
        requests = [entry["request"] for entry in self.entries]
        if len(requests) == 2 and requests[0]["method"] == "POST":
            self.body["type"] = "batch"

    def caches_searches(self):
        # Only the searches that found nothing, so that the suite can still clean up.
        if self.method == "GET" and self.url.query:
            answer = self._cache.get(self.url) or self._forward()
            if answer.json().get("total") == 0:
                self._cache[self.url] = answer
            return answer
        return None

    def refuses_proposals(self):
        is_envelope = self.body and self.url.path.endswith("/DocumentReference")
        return httpx.Response(422) if is_envelope else self.refuses_bundles()

    def ignores_conditions(self):
        self.headers.pop("if-none-exist", None)
        for entry in self.entries:
            entry["request"].pop("ifNoneExist", None)

    def ignores_search_parameters(self):
        if self.method == "GET" and "_page" not in self.url.params:
            self.url = self.url.copy_with(query=None)

    def refuses_bundles(self):
        return httpx.Response(422) if self.url.path.endswith("/Bundle") and self.body else None

    def runs_stored_bundles(self):
        if self.method == "POST" and self.url.path.endswith("/Bundle"):
            self.sandbox.store.transaction(self.body)

    def keeps_no_history(self):
        return httpx.Response(404) if "/_history" in self.url.path else None

    def refuses_deletes(self):
        return httpx.Response(405) if self.method == "DELETE" else None
