"""The sandbox behind a proxy that adds the documented habits of servers that we cannot run."""

import re
import threading
from collections import deque

import httpx

from fhir_proposals.fhir.jsonio import dumps, loads
from fhir_proposals.fhir.memory import MemoryStore
from fhir_proposals.fhir.references import reference_elements
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.sandbox import Sandbox

LAG = 8.0
"""Seconds by which search lags. Time passes only in `sleep`."""

ALONE = (
    *("lags", "lags_but_for_identifiers", "absolute_references", "few_entries_with_a_condition"),
    *("fifty_updates", "hundred_and_fifty_entries", "no_audit_events", "no_location_of_an_update"),
    *("conditions_by_identifier_only", "short_pages", "listed_order", "tokens_expire"),
)
VENDORS = {
    "google": ("lags_but_for_identifiers", "conditions_by_identifier_only", "tokens_expire"),
    "healthlake": ("lags", "short_pages", "tokens_expire"),
    "firely": ("absolute_references", "hundred_and_fifty_entries", "tokens_expire"),
    "medplum": ("few_entries_with_a_condition", "fifty_updates", "tokens_expire"),
    "helios": ("no_audit_events", "no_location_of_an_update", "tokens_expire"),
    "aidbox": ("listed_order", "tokens_expire"),
}
COMBINATIONS = {**{name: (name,) for name in ALONE}, **VENDORS, "all": ALONE[:1] + ALONE[2:]}
_SEARCH = re.compile(r"[A-Z][A-Za-z]+(\?.*)?")


def refuse(status, why):
    issue = {"severity": "error", "code": "processing", "diagnostics": why}
    return httpx.Response(status, json={"resourceType": "OperationOutcome", "issue": [issue]})


class Habits:
    """Each habit is a name in `ALONE`, or `single_writes`."""

    def __init__(self, *habits, sandbox=None):
        self.habits, self.sandbox = set(habits), sandbox or Sandbox()
        self.store = self.sandbox.store
        self.index, self.now, self.requests = Sandbox(MemoryStore()), 0.0, 0
        self._unindexed, self._logged = deque(), 0
        self._lock = threading.RLock()
        self.catch_up()

    def client(self, respond=None):
        signed = {"token": self.token, "headers": {"X-Tenant": "north"}}
        return FhirClient(
            Sandbox.BASE_URL,
            transport=httpx.MockTransport(respond or self.respond),
            sleep=self.sleep,
            **(signed if "tokens_expire" in self.habits else {}),
        )

    def token(self):
        return f"token-{self.requests // 7}"

    def sleep(self, seconds):
        with self._lock:
            self._follow_writes()
            self.now += seconds
            while self._unindexed and self._unindexed[0][0] + LAG <= self.now:
                self.index.store._table.append(self._unindexed.popleft()[1])

    def catch_up(self):
        self.sleep(LAG)

    def _follow_writes(self):
        log = self.store._table.log
        self._unindexed.extend((self.now, version) for version in log[self._logged :])
        self._logged = len(log)

    def respond(self, request):
        with self._lock:
            return self._unauthorized(request) or self._respond(request)

    def _unauthorized(self, request):
        if "tokens_expire" not in self.habits:
            return None
        if request.headers.get("x-tenant") != "north":
            return refuse(400, "The header X-Tenant is missing.")
        # A token ends as it is used for the seventh time, so the next is already to be had.
        self.requests += 1
        if self.requests % 7 == 0:
            return refuse(401, "The token has expired.")
        return None

    def _respond(self, request):
        base = f"http://{request.url.netloc.decode()}/fhir"
        url = request.url.raw_path.decode().removeprefix("/fhir").lstrip("/")
        body = loads(request.content) if request.content else None
        if "absolute_references" in self.habits:
            for element in reference_elements(body):
                element["reference"] = element["reference"].removeprefix(f"{base}/")
        if request.method == "POST" and not url and body["type"] == "batch":
            response = self._refusal("POST", url, "") or self._batch(request, body, base)
        else:
            response = self._one(request, request.method, url, body, base)
        if "absolute_references" not in self.habits or not response.content:
            return response
        answer = loads(response.content)
        for element in reference_elements(answer):
            if re.match(r"[A-Z][A-Za-z]+/", element["reference"]):
                element["reference"] = f"{base}/{element['reference']}"
        return self._with_body(response, answer)

    def _batch(self, request, bundle, base):
        if refused := self._too_large(bundle["entry"]):
            return refused
        entries = []
        for entry in bundle["entry"]:
            asked = entry["request"]
            answer = self._one(request, asked["method"], asked["url"], entry.get("resource"), base)
            resource = {"resource": loads(answer.content)} if answer.is_success else {}
            entries.append({**resource, "response": {"status": str(answer.status_code)}})
        answered = {"resourceType": "Bundle", "type": "batch-response", "entry": entries}
        return self._with_body(httpx.Response(200), answered)

    def _one(self, request, method, url, body, base):
        entries = body.get("entry", []) if method == "POST" and not url else []
        asked = [(method, url, request.headers.get("if-none-exist", ""))]
        asked += ((r["method"], r["url"], r.get("ifNoneExist", "")) for r in _requests(entries))
        refusals = (*(self._refusal(*each) for each in asked), self._in_transaction(entries))
        if refused := next(filter(None, refusals), None):
            return refused
        content = b"" if body is None else dumps(body).encode()
        sent = httpx.Request(method, f"{base}/{url}", headers=request.headers, content=content)
        response = (self.index if self._lags(method, url) else self.sandbox).respond(sent)
        if "no_location_of_an_update" in self.habits and response.is_success:
            if method != "POST":
                response.headers.pop("location", None)
            if entries:
                answer = loads(response.content)
                for each, entry in zip(_requests(entries), answer["entry"], strict=True):
                    if each["method"] != "POST":
                        entry["response"].pop("location", None)
                return self._with_body(response, answer)
        return response

    def _lags(self, method, url):
        if method != "GET" or not _SEARCH.fullmatch(url):
            return False
        by_identifier = httpx.URL(url).params.keys() - {"_count"} == {"identifier"}
        return "lags" in self.habits or (
            "lags_but_for_identifiers" in self.habits and not by_identifier
        )

    def _refusal(self, method, url, condition):
        has, kind = self.habits.__contains__, re.split("[/?]", url)[0]
        unkept = kind in ("", "Bundle", "Basic", "Provenance", "AuditEvent")
        if has("single_writes") and method != "GET" and unkept:
            return refuse(404, "There is no such interaction.")
        if has("no_audit_events") and method != "GET" and kind == "AuditEvent":
            return refuse(422, "Only the server writes this type.")
        if has("short_pages") and int(httpx.URL(url).params.get("_count", 0)) > 100:
            return refuse(400, "_count is at most 100.")
        wide = httpx.QueryParams(condition).keys() - {"identifier"}
        if has("conditions_by_identifier_only") and wide:
            return refuse(400, "A condition searches by identifier only.")
        return None

    def _too_large(self, entries):
        if "hundred_and_fifty_entries" in self.habits and len(entries) > 150:
            return refuse(400, "A Bundle has at most 150 entries.")
        return None

    def _in_transaction(self, entries):
        has, requests = self.habits.__contains__, _requests(entries)
        conditional = any("ifNoneExist" in each for each in requests)
        if has("few_entries_with_a_condition") and conditional and len(entries) > 8:
            return refuse(400, "A transaction with a condition has at most 8 entries.")
        if has("fifty_updates") and sum(each["method"] == "PUT" for each in requests) > 50:
            return refuse(400, "A transaction has at most 50 updates.")
        for place, entry in enumerate(entries if has("listed_order") else ()):
            later = [other["fullUrl"] for other in entries[place + 1 :] if "fullUrl" in other]
            if any(url.startswith("urn:") and url in dumps(entry) for url in later):
                return refuse(422, "An entry refers to one that has not been run yet.")
        return self._too_large(entries)

    def _with_body(self, response, body):
        kept = {k: v for k, v in response.headers.items() if k != "content-length"}
        headers = {**kept, "content-type": "application/fhir+json"}
        return httpx.Response(response.status_code, headers=headers, content=dumps(body).encode())


def _requests(entries):
    return [entry["request"] for entry in entries]
