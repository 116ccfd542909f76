"""What a run of a suite found.

A report holds only the suite's own words and the name that its user gave the implementation. It has
no URL, id or message from the implementation, so it can be published as it is.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self
from xml.etree import ElementTree

from fhir_proposals.fhir.jsonio import dumps, loads
from fhir_proposals.fhir.text import visible

SCHEMA_VERSION = 1
PUBLISHED = Path(__file__).with_name("reports")

Level = Literal["must", "should", "partial", "hygiene"]
Status = Literal["pass", "fail", "skip"]


class Check(NamedTuple):
    """The result of one case or live check."""

    id: str
    level: Level
    label: str
    status: Status
    detail: str = ""
    """Why, in fixed words."""
    requirements: tuple[str, ...] = ()
    diagnostic: str = ""
    """What the implementation said or did. For the terminal: no report holds it."""


class Criterion(NamedTuple):
    """Something that a suite checks, and the requirements of the guide that it bears on."""

    id: str
    level: Level
    label: str
    requirements: tuple[str, ...] = ()

    def passed(self, detail: str = "") -> Check:
        """The result when it holds."""
        return Check(self.id, self.level, self.label, "pass", detail, self.requirements)

    def failed(self, detail: str, diagnostic: str = "") -> Check:
        """The result when it does not."""
        return self.passed(detail)._replace(status="fail", diagnostic=diagnostic)

    def skipped(self, detail: str) -> Check:
        """The result when it does not apply."""
        return self.passed(detail)._replace(status="skip")


class Statement(NamedTuple):
    """Something that a run did not prove."""

    id: str
    label: str


@dataclass(frozen=True)
class Report:
    """One run of one suite against one implementation."""

    suite: str
    target: str
    checks: tuple[Check, ...]
    spec: str
    strict: bool = False
    generated_at: str = ""
    attestations: tuple[Statement, ...] = ()
    """What no run can prove, wholly or in part: the implementer must vouch for it."""
    not_proved: tuple[Statement, ...] = ()
    """What a run can test, but this one failed or left out."""
    verdicts: Mapping[str, str] = field(default_factory=dict)
    """Verdicts on parts of the suite, where it gives them apart."""
    outlook: tuple[str, ...] = ()
    """What will work with this implementation, in plain words."""

    def counts_against(self, check: Check) -> bool:
        """Whether a check fails the run. One at the level `should` does so only if `strict`."""
        return check.status == "fail" and (self.strict or check.level != "should")

    @property
    def passed(self) -> bool:
        """Whether something was proved, and nothing that counts failed."""
        proved = any(c.status == "pass" and c.level != "hygiene" for c in self.checks)
        return proved and not any(map(self.counts_against, self.checks))

    def groups(self) -> dict[str, tuple[int, int, int]]:
        """How many checks passed, failed and were skipped, by the part of their id before `/`."""
        tally = Counter((check.id.partition("/")[0], check.status) for check in self.checks)
        return {g: (tally[g, "pass"], tally[g, "fail"], tally[g, "skip"]) for g, _ in tally}

    def json(self) -> str:
        """The report as `report.schema.json` describes it."""
        checks = [
            {name: value for name, value in check._asdict().items() if name != "diagnostic"}
            for check in self.checks
        ]
        written = {
            "schemaVersion": SCHEMA_VERSION,
            "suite": self.suite,
            "spec": self.spec,
            "target": self.target,
            "strict": self.strict,
            "generatedAt": self.generated_at,
            "status": "pass" if self.passed else "fail",
            **({"verdicts": dict(self.verdicts)} if self.verdicts else {}),
            **({"outlook": list(self.outlook)} if self.outlook else {}),
            "checks": checks,
            "attestations": [statement._asdict() for statement in self.attestations],
            "notProved": [statement._asdict() for statement in self.not_proved],
        }
        return dumps(written, indent=2) + "\n"

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read what `json` wrote."""
        read: dict[str, Any] = loads(text)
        return cls(
            read["suite"],
            read["target"],
            tuple(Check(**{**c, "requirements": tuple(c["requirements"])}) for c in read["checks"]),
            read["spec"],
            read["strict"],
            read["generatedAt"],
            tuple(Statement(**each) for each in read["attestations"]),
            tuple(Statement(**each) for each in read["notProved"]),
            read.get("verdicts", {}),
            tuple(read.get("outlook", ())),
        )

    def junit(self) -> str:
        """The report as JUnit XML. What does not fail the run, and was not proved, is skipped."""
        rows = [(self.suite, c.id, self._junit_mark(c), c.detail) for c in self.checks]
        unproved = dict((*self.not_proved, *self.attestations))
        rows += [("not-proved", name, "skipped", label) for name, label in unproved.items()]
        if not self.passed and not any(map(self.counts_against, self.checks)):
            rows.append((self.suite, "anything-proved", "failure", "No check passed."))
        marks = Counter(mark for _, _, mark, _ in rows)
        root = ElementTree.Element("testsuites")
        suite = ElementTree.SubElement(
            root,
            "testsuite",
            name=f"{self.suite}: {visible(self.target)}",
            tests=str(len(rows)),
            failures=str(marks["failure"]),
            errors="0",
            skipped=str(marks["skipped"]),
        )
        for group, name, mark, message in rows:
            case = ElementTree.SubElement(suite, "testcase", classname=group, name=name)
            if mark:
                ElementTree.SubElement(case, mark, message=message)
        ElementTree.indent(root)
        return ElementTree.tostring(root, "unicode") + "\n"

    def _junit_mark(self, check: Check) -> str:
        if self.counts_against(check):
            return "failure"
        return "" if check.status == "pass" else "skipped"

    def text(self) -> str:
        """The report for a terminal, with the diagnostics. Cases that passed are only counted."""
        lines = []
        for check in self.checks:
            if check.status == "fail" or "/" not in check.id:
                word = (
                    "FAIL" if self.counts_against(check) else check.status.replace("fail", "warn")
                )
                lines.append(f"{word}  {check.id} ({check.level}): {check.label}")
                lines += (f"      {visible(t)}" for t in (check.detail, check.diagnostic) if t)
        groups = {check.id.partition("/")[0] for check in self.checks if "/" in check.id}
        lines += (f"{g}: {_tally(*counts)}" for g, counts in self.groups().items() if g in groups)
        skips = (c for c in self.checks if c.status == "skip" and "/" in c.id)
        lines += dict.fromkeys(f"skip  {c.id.partition('/')[0]}: {c.detail}" for c in skips)
        for heading, statements in (
            ("Not proved by this run", self.not_proved),
            ("For the implementer to attest", self.attestations),
        ):
            if statements:
                lines.append(f"{heading}: {', '.join(s.id for s in statements)}")
        lines += (f"{name}: {verdict}" for name, verdict in self.verdicts.items())
        total = Counter(check.status for check in self.checks)
        verdict = "passes" if self.passed else "fails"
        lines.append(
            f"{visible(self.target)} {verdict} the {self.suite} suite: "
            f"{_tally(total['pass'], total['fail'], total['skip'])}."
        )
        if self.passed and total["fail"]:
            lines.append("What failed is at the level `should`, which counts only in a strict run.")
        return "\n".join((*lines, *self.outlook)) + "\n"


def _tally(passed: int, failed: int, skipped: int) -> str:
    return f"{passed} passed, {failed} failed, {skipped} skipped"


def published_reports() -> dict[str, Report]:
    """The reports of the implementations that this project tests, by file name."""
    return {f.name: Report.from_json(f.read_bytes()) for f in sorted(PUBLISHED.glob("*.json"))}
