"""Put the suite's cases to an implementation: a function, a command or a `$validate` endpoint."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from fhir_proposals.conformance.cases import KINDS, Case, load_cases
from fhir_proposals.conformance.coverage import make_report
from fhir_proposals.conformance.judging import Answer, judge
from fhir_proposals.conformance.process import LineProcess
from fhir_proposals.conformance.report import Report
from fhir_proposals.conformance.running import Failed, NoAnswer, Skipped, object_in, run_checks
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.fhir.lookup import objects
from fhir_proposals.guide import Guide, bundled
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.replies import errors_in

Implementation = Callable[[str, dict[str, Any]], Answer]
"""Takes a case's kind and input. `{"unsupported": True}` declines the whole kind."""

_ACTORS = ("author", "review-host", "executor")
_UNSUPPORTED = "The implementation does not offer this kind."


def check_validator(
    implementation: Implementation,
    *,
    name: str = "The implementation",
    kinds: Collection[str] = KINDS,
    strict: bool = False,
    guide: Guide | None = None,
) -> Report:
    """Run the cases of some kinds. A kind that the implementation declines is skipped."""
    guide = guide or bundled()
    offered: dict[str, bool] = {}

    def ask(case: Case) -> None:
        if not offered.get(case.kind, True):
            raise Skipped(_UNSUPPORTED)
        answer = implementation(case.kind, case.input)
        declined = answer.get("unsupported") is True
        # Only a kind's first answer may decline, or an implementation could skip its hard cases.
        if not offered.setdefault(case.kind, not declined):
            raise Skipped(_UNSUPPORTED)
        if declined:
            raise Failed("It declined this case, though it offers the kind.")
        judge(case, answer)

    cases = [case for case in load_cases(guide) if case.kind in kinds]
    checks = run_checks((case.criterion, partial(ask, case)) for case in cases)
    return make_report(guide, "validator", name, checks, strict=strict, actors=_ACTORS)


def endpoint(client: FhirClient) -> Implementation:
    """A server's `$validate`, which answers the kind `validation`. Nothing is stored."""
    rules = bundled().rules

    def answer(kind: str, question: dict[str, Any]) -> Answer:
        if kind != "validation":
            return {"unsupported": True}
        if "proposal" in question:
            raise Skipped("This rule compares two resources, and $validate takes one.")
        if question["resource"]["resourceType"] == "Parameters":
            raise Skipped("This is a plan, which a server can take for $validate's own parameters.")
        outcome = client.validate(question["resource"], question["profile"])
        if outcome is None:
            raise Failed("The server has no $validate for this type.")
        findings = [i for i in objects(outcome, "issue") if i.get("severity") != "information"]
        # R4 has no place for a rule's id, so servers put it in a code, a text or an extension.
        words = set(re.findall(r"[\w-]+", dumps(findings)))
        return {
            "valid": not errors_in(outcome),
            "rules": sorted(words & rules.keys()),
            "issues": [issue.get("diagnostics") or issue.get("details") for issue in findings],
        }

    return answer


@contextmanager
def command(shell_command: str, timeout: float = 30.0) -> Iterator[Implementation]:
    """A command that reads a line of JSON for each case and writes one, restarted as needed."""
    process: LineProcess | None = None

    def answer(kind: str, question: dict[str, Any]) -> Answer:
        nonlocal process
        process = process or LineProcess(shell_command)
        process.send(dumps({"kind": kind, "input": question}).encode())
        try:
            return _parsed(process.receive(timeout))
        except NoAnswer:
            # A late or stray line would otherwise be taken as the answer to the next case.
            process.close(grace=0)
            process = None
            raise

    try:
        yield answer
    finally:
        if process:
            process.close()


def _parsed(line: bytes) -> Answer:
    if (answer := object_in(line)) is None:
        start = line[:200].decode(errors="replace").strip()
        raise NoAnswer("The answer is not one JSON object on one line.", f"It began: {start}")
    return answer
