"""Call a host's operations, and read its answers without trusting their shape."""

import secrets
import time
from dataclasses import dataclass, field
from typing import Any

import httpx

from fhir_proposals.conformance.running import NoAnswer, object_in
from fhir_proposals.fhir.jsonio import Resource, dumps
from fhir_proposals.fhir.lookup import at, choice, member, objects, text
from fhir_proposals.fhir.references import name_in

FHIR_JSON = "application/fhir+json"
TOKEN_PREFIX = "conformance-token-"


@dataclass(frozen=True)
class Parts:
    """The parameters of a Parameters resource, or the parts of one."""

    items: list[Resource]

    def named(self, name: str) -> list[Resource]:
        """Those of one name."""
        return [item for item in self.items if item.get("name") == name]

    def values(self, name: str) -> list[Any]:
        """Their values."""
        return [choice(item, "value")[1] for item in self.named(name)]

    def value(self, name: str) -> Any:
        """The first one's value, or None."""
        return next(iter(self.values(name)), None)

    def reference(self, name: str) -> str:
        """The first one's Reference, as `Type/id`."""
        return name_in(text(self.value(name), "reference"))

    def resource(self, name: str) -> Resource:
        """The first one's resource, or an empty one."""
        return member(at(self.named(name), 0), "resource")

    def each(self, name: str) -> list["Parts"]:
        """The parts of each."""
        return [Parts(objects(item, "part")) for item in self.named(name)]

    def of_entries(self, name: str) -> list[Any]:
        """One part of each entry of a plan."""
        return [entry.value(name) for entry in self.each("entry")]

    def findings(self, *severities: str) -> list[str]:
        """The texts of the findings here and on each entry. By default, warnings and errors."""
        return [
            str(finding.value("text"))
            for holder in (self, *self.each("entry"))
            for finding in holder.each("finding")
            if finding.value("severity") in (severities or ("warning", "error"))
        ]


@dataclass
class Call:
    """One call of an operation. It has a token of its own, by which the Store knows its work."""

    path: str
    body: Resource | bytes | None
    token: str = field(default_factory=lambda: TOKEN_PREFIX + secrets.token_hex(12))
    status: int = 0
    answer: Resource = field(default_factory=dict)
    media_type: str = ""
    ended_at: float = float("inf")

    @property
    def operation(self) -> str:
        """Its name, without the `$`."""
        return self.path.rpartition("$")[2]

    @property
    def approves(self) -> bool:
        """Whether it is the one kind of call that may change the chart."""
        return Parts(objects(self.body, "parameter")).values("verdict") == ["approve"]

    @property
    def out(self) -> Parts:
        """What it answered."""
        return Parts(objects(self.answer, "parameter"))

    @property
    def refusal(self) -> str:
        """The code with which it was refused, if any."""
        return text(self.answer, "issue", 0, "details", "coding", 0, "code")

    def __str__(self) -> str:
        said = [text(issue, "details", "text") for issue in objects(self.answer, "issue")]
        words = " ".join(filter(None, [self.refusal, *said, *self.out.findings("error")]))
        return f"${self.operation} answered {self.status}. {words[:400]}".strip()

    def send(self, http: httpx.Client) -> None:
        """Make the call. Raises `NoAnswer`."""
        headers = {"Accept": FHIR_JSON}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        content = dumps(self.body).encode() if isinstance(self.body, dict) else self.body
        if content is not None:
            headers["Content-Type"] = FHIR_JSON
        try:
            method = "GET" if content is None else "POST"
            response = http.request(method, self.path, content=content, headers=headers)
        except httpx.HTTPError as error:
            raise NoAnswer("The host did not answer.", f"{self.path}: {error!r}") from None
        finally:
            self.ended_at = time.monotonic()
        self.status = response.status_code
        self.media_type = response.headers.get("content-type", "").partition(";")[0].strip()
        self.answer = object_in(response.content) or {}


_VALUE_KEYS = {
    "proposal": "resource",
    "verdict": "valueCode",
    "reason": "valueCode",
    "task": "valueReference",
    "reviewer": "valueReference",
    "qualification": "valueCoding",
    "written": "valueBoolean",
}


def parameters(**given: Any) -> Resource:
    """The body of a call. A list is a repeated parameter, and None is left out."""
    items = [
        {"name": name, _VALUE_KEYS.get(name, "valueString"): value}
        for name, values in given.items()
        for value in (values if isinstance(values, list) else [values])
        if value is not None
    ]
    return {"resourceType": "Parameters", **({"parameter": items} if items else {})}
