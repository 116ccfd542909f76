"""The suite's cases. Each is drawn from the guide's examples and data, where its facts are kept."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from fhir_proposals.conformance.report import Criterion, Level
from fhir_proposals.fhir.documents import read_bytes
from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.jsonio import Resource, dumps, loads
from fhir_proposals.fhir.lookup import member, objects
from fhir_proposals.fhir.versions import pinned_version, version_of
from fhir_proposals.guide import Guide, SourceError, home
from fhir_proposals.proposal.digest import FIRST_PREFIX
from fhir_proposals.proposal.examples import read_examples
from fhir_proposals.proposal.validation.core_paths import beyond_core

KINDS = {
    "validation": "Judge a resource against a profile, and name the rule that it breaks.",
    "patch": "Apply a FHIRPath Patch.",
    "digest": "Compute a proposal's digest.",
    "plan-digest": "Compute a plan's digest.",
    "drift": "Classify an entry against the pinned and the current state of the chart.",
    "task": "Project a review Task from a proposal.",
    "lifecycle": "Give a Task's state, and the states that it may move to.",
}

_FULFILL = {"system": "http://hl7.org/fhir/CodeSystem/task-code", "code": "fulfill"}
_DRIFT_REQUIREMENTS = {
    "replay": ("safety-5",),
    "ambiguous": ("safety-5",),
    "no-effect": ("safety-5",),
    "target-gone": ("safety-5",),
    "duplicate": ("safety-5", "drift-4"),
    "delete-drifted": ("safety-4",),
    "no-history": ("safety-4", "drift-3"),
}
_RULE_REQUIREMENTS = {
    "cpt-description": "review-1",
    "cpt-reason": "review-1",
    "cpt-patient": "review-1",
    "cpd-digest": "version-3",
}


class Case(NamedTuple):
    """A question for an implementation, and the right answer."""

    id: str
    """`kind/name`."""
    title: str
    level: Level
    requirements: tuple[str, ...]
    input: dict[str, Any]
    expect: dict[str, Any]

    @property
    def kind(self) -> str:
        """One of `KINDS`."""
        return self.id.partition("/")[0]

    @property
    def criterion(self) -> Criterion:
        """This case as a report lists it."""
        return Criterion(self.id, self.level, self.title, self.requirements)


def load_cases(guide: Guide, root: Path | None = None) -> tuple[Case, ...]:
    """Every case. `root` is the folder that holds `ig/` and `examples/`."""
    root = root or home.root()
    examples = read_examples(guide, root)
    return (
        *_validation_cases(guide, examples),
        *patch_cases(root),
        *_digest_cases(root),
        *_drift_cases(guide, root),
        *_task_cases(guide, examples),
        *_lifecycle_cases(guide, examples),
    )


def _listed(file: Path, key: str) -> list[Any]:
    try:
        items: list[Any] = loads(read_bytes(file))[key]
    except ParseError as error:
        raise SourceError(f"{file}: {error}") from None
    return items


def _validation_cases(guide: Guide, examples: Mapping[str, Resource]) -> Iterator[Case]:
    for example in (each for each in guide.examples if each.profile):
        # An example is named after the rule that it breaks, which a message might then only echo.
        resource, profile = {**examples[example.path], "id": "case"}, example.profile
        if profile == "ChangeProposalPatch":
            resource, profile = _proposing(resource, guide), "ChangeProposalBundle"
        question = {"resource": resource, "profile": guide.url(profile)}
        if example.given:
            question["proposal"] = examples[example.given]
        rule = guide.rules.get(example.breaks)
        expect: dict[str, Any] = {"valid": rule is None or rule.severity == "warning"}
        if rule:
            expect["rule"] = rule.id
        # A general validator that has loaded the package knows only the rules that FHIRPath states.
        level: Level = "should" if rule and not rule.expression else "must"
        requirement = _RULE_REQUIREMENTS.get(example.breaks, "validation-1")
        name = Path(example.path).stem
        yield Case(f"validation/{name}", example.title, level, (requirement,), question, expect)


def _proposing(patch: Resource, guide: Guide) -> Resource:
    """A patch where it belongs. On its own, HAPI cannot tell it from `$validate`'s parameters."""
    target_type = next(_paths(patch), "").partition(".")[0] or "Basic"
    entry = {
        "fullUrl": "urn:uuid:5d1c4a52-6f0b-4c1e-9a57-3b8e2f7d9c10",
        "resource": patch,
        "request": {"method": "PATCH", "url": f"{target_type}/case", "ifMatch": 'W/"1"'},
    }
    summary = {"url": guide.url("proposal-summary"), "valueString": "One patch."}
    meta = {"extension": [summary]}
    return {"resourceType": "Bundle", "meta": meta, "type": "transaction", "entry": [entry]}


def _paths(patch: Resource) -> Iterator[str]:
    parts = (part for each in objects(patch, "parameter") for part in objects(each, "part"))
    return (part.get("valueString", "") for part in parts if part["name"] == "path")


def patch_cases(root: Path | None = None) -> Iterator[Case]:
    """The cases of the kind `patch`, which `conform store` also tries on a server."""
    for case in _listed((root or home.root()) / "examples/conformance/patch.json", "cases"):
        name, requirements = f"patch/{case['id']}", tuple(case["requirements"])
        beyond = any(map(beyond_core, _paths(case["input"]["patch"])))
        level: Level = "should" if beyond and "resource" in case["expect"] else "must"
        yield Case(name, case["title"], level, requirements, case["input"], case["expect"])


def _digest_cases(root: Path) -> Iterator[Case]:
    kinds = (("digest", "vectors", "version-1"), ("plan-digest", "plans", "version-5"))
    for kind, key, requirement in kinds:
        for number, vector in enumerate(_listed(root / "ig/digest-vectors.json", key), 1):
            question = {"text": vector["input"]}
            # Only software that meets records of release 0.1 has such a digest to verify.
            if first := vector["digest"].startswith(FIRST_PREFIX):
                question["prefix"] = FIRST_PREFIX
            expect = {"digest": vector["digest"], "canonical": vector["canonical"]}
            level: Level = "should" if first else "must"
            yield Case(f"{kind}/{number}", vector["name"], level, (requirement,), question, expect)


def _drift_cases(guide: Guide, root: Path) -> Iterator[Case]:
    for case in _listed(root / "examples/conformance/drift.json", "cases"):
        question = {
            "entry": case["entry"],
            **{name: case.get(name) for name in ("pinned", "current")},
            **{name: case.get(name, []) for name in ("matches", "duplicates")},
            "strict": case.get("strict", False),
        }
        outcome, reason = case["expect"]["outcome"], case["expect"].get("reason", "")
        # Core needs no duplicate search, and calls any drift a conflict.
        current = case.get("current")
        drifted = version_of(current) != pinned_version(case["entry"])
        only_with_rebase = drifted and outcome in ("rebase", "unchanged", "invalid")
        level: Level = "should" if only_with_rebase or reason == "duplicate" else "must"
        requirements = _DRIFT_REQUIREMENTS.get(reason, ("safety-4", "drift-2"))
        question = loads(dumps(question).replace(guide.written_canonical, guide.canonical))
        name = f"drift/{case['id']}"
        yield Case(name, case["title"], level, requirements, question, {"outcome": outcome})


def _task_cases(guide: Guide, examples: Mapping[str, Resource]) -> Iterator[Case]:
    patient = next(e.reference for e in guide.examples if e.reference.startswith("Patient/"))
    for example in guide.examples:
        if example.profile != "ChangeProposalBundle" or example.breaks not in ("", "cp-reason"):
            continue
        proposal = examples[example.path]
        meta = member(proposal, "meta")
        texts = {each["url"]: each.get("valueString") for each in objects(meta, "extension")}
        reason = texts.get(guide.url("proposal-reason"))
        labels = [{"system": c["system"], "code": c["code"]} for c in objects(meta, "security")]
        task = {
            "resourceType": "Task",
            **({"meta": {"security": labels}} if labels else {}),
            "status": "requested",
            "intent": "proposal",
            "code": {"coding": [_FULFILL]},
            "description": texts[guide.url("proposal-summary")],
            "focus": {"reference": example.reference},
            "for": {"reference": patient},
            **({"reasonCode": {"text": reason}} if reason else {}),
        }
        yield Case(
            f"task/{Path(example.path).stem}",
            f"The Task for: {example.title}",
            "must",
            ("review-1", "audit-4"),
            {"proposal": proposal, "focus": example.reference, "patient": patient},
            {"contains": task, "lacks": [] if reason else ["reasonCode"]},
        )


def _lifecycle_cases(guide: Guide, examples: Mapping[str, Resource]) -> Iterator[Case]:
    def case(name: str, title: str, task: Resource, state: str | None) -> Case:
        following = sorted(guide.lifecycle.successors(state or ""))
        question, expect = {"task": {**task, "id": "case"}}, {"state": state, "next": following}
        return Case(f"lifecycle/{name}", title, "must", ("review-2",), question, expect)

    by_state: dict[str, Resource] = {}
    for example in guide.examples:
        task = examples[example.path]
        if task["resourceType"] != "Task" or not example.profile:
            continue
        if example.breaks == "cpt-state":
            yield case("unpaired", "A Task whose two statuses do not pair has no state", task, None)
        elif not example.breaks and "businessStatus" in task:
            by_state.setdefault(task["businessStatus"]["coding"][0]["code"], task)
    for state, task in by_state.items():
        yield case(state, f"What may follow {state}", task, state)
    plain = {k: v for k, v in by_state["pending-review"].items() if k != "businessStatus"}
    title = "A requested Task with no business status is pending review"
    yield case("no-business-status", title, plain, "pending-review")
