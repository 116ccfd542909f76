"""The code systems and their value sets, and the levels, refusals and states that they code."""

from collections.abc import Collection, Iterator
from http import HTTPStatus

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide.about import About
from fhir_proposals.guide.lifecycle import Lifecycle, State, Transition
from fhir_proposals.guide.model import ConformanceLevel, RefusalKind
from fhir_proposals.guide.source import Source

_STATES = "proposal-state"
_TASK_STATUS = "http://hl7.org/fhir/ValueSet/task-status"
_ISSUE_TYPE = "http://hl7.org/fhir/ValueSet/issue-type"


def read_codes(source: Source, about: About) -> Iterator[Resource]:
    """Each code system, a value set of all its codes, and one for each subset that it names."""
    for key, value in source.pairs():
        fields = value.fields("title description codes", "subsets")
        concepts = [
            _concept(code, meaning.fields("display definition"))
            for code, meaning in fields["codes"].pairs()
        ]
        yield from _system_and_set(about, key.id(), fields, concepts)
        by_code = {concept["code"]: concept for concept in concepts}
        for name, subset in fields["subsets"].pairs() if "subsets" in fields else ():
            parts = subset.fields("title description codes")
            chosen = [by_code[code.choice(by_code, "code")] for code in parts["codes"].items()]
            include = {
                "system": about.url("CodeSystem", key.id()),
                "concept": [{"code": c["code"], "display": c["display"]} for c in chosen],
            }
            yield _value_set(about, name.id(), parts, include)


def read_levels(source: Source, about: About) -> tuple[dict[str, ConformanceLevel], list[Resource]]:
    """The levels, and their code system and value set."""
    rows, resources = _coded_rows(source, about, "level", "")
    levels = {
        code: ConformanceLevel(code, row["display"].text(), row["definition"].text())
        for code, row in rows.items()
    }
    return levels, resources


def read_refusals(
    source: Source, about: About, base: Definitions
) -> tuple[dict[str, RefusalKind], list[Resource]]:
    """The refusals, and their code system and value set."""
    rows, resources = _coded_rows(source, about, "refusal", "status issue")
    statuses = [str(status.value) for status in HTTPStatus if status >= HTTPStatus.BAD_REQUEST]
    issue_types = _codes_of(_ISSUE_TYPE, base)
    refusals = {
        code: RefusalKind(
            code,
            int(row["status"].choice(statuses, "HTTP error status")),
            row["issue"].choice(issue_types, "issue type"),
            row["definition"].text(),
        )
        for code, row in rows.items()
    }
    return refusals, resources


def _coded_rows(
    source: Source, about: About, system_id: str, more_keys: str
) -> tuple[dict[str, dict[str, Source]], list[Resource]]:
    fields = source.fields("title description codes")
    pairs = fields["codes"].pairs()
    rows = {key.id(): value.fields(f"display definition {more_keys}") for key, value in pairs}
    concepts = [_concept(key, rows[key.id()]) for key, _ in pairs]
    return rows, _system_and_set(about, system_id, fields, concepts)


def _codes_of(value_set: str, base: Definitions) -> list[str]:
    return sorted(set().union(*(base.codes(value_set) or {}).values()))


def read_lifecycle(
    source: Source, about: About, actors: Collection[str], base: Definitions
) -> tuple[Lifecycle, list[Resource]]:
    """The lifecycle, and the code system and value set of its states."""
    fields = source.fields("title description implied states transitions")
    rows = {
        key.id(): (key, value.fields("display definition status"))
        for key, value in fields["states"].pairs()
    }
    transitions = _transitions(fields["transitions"], rows, actors)
    statuses = _codes_of(_TASK_STATUS, base)
    states = {
        code: State(
            code,
            row["display"].text(),
            row["definition"].text(),
            row["status"].choice(statuses, "Task status"),
            final=all(step.source != code for step in transitions),
        )
        for code, (_, row) in rows.items()
    }
    implied = fields["implied"].choice(states, "state")
    lifecycle = Lifecycle(about.url("CodeSystem", _STATES), implied, states, transitions)
    concepts = [_concept(key, row) for key, row in rows.values()]
    return lifecycle, _system_and_set(about, _STATES, fields, concepts)


def lifecycle_terms(lifecycle: Lifecycle) -> dict[str, str]:
    """The parts of the Task's invariant that follow from the table."""
    by_status: dict[str, list[str]] = {}
    for state in lifecycle.states.values():
        by_status.setdefault(state.status, []).append(f"'{state.code}'")
    pairs = (
        f"(code in ({' | '.join(codes)}) implies %resource.status = '{status}')"
        for status, codes in by_status.items()
    )
    return {
        "state-fits-status": " and ".join(pairs),
        "implied-status": lifecycle.states[lifecycle.implied].status,
    }


def _transitions(
    source: Source, states: Collection[str], actors: Collection[str]
) -> tuple[Transition, ...]:
    steps: dict[tuple[str, str], Transition] = {}
    for item in source.items():
        row = item.fields("from to actors when")
        target = row["to"].choice(states, "state")
        movers = tuple(actor.choice(actors, "actor") for actor in row["actors"].items())
        for origin in row["from"].items():
            step = origin.choice(states, "state"), target
            if step in steps:
                origin.fail(f"The transition from {step[0]} to {target} appears twice.")
            steps[step] = Transition(*step, movers, row["when"].text())
    return tuple(steps.values())


def _concept(code: Source, fields: dict[str, Source]) -> Resource:
    return {"code": code.id(), **{key: fields[key].text() for key in ("display", "definition")}}


def _system_and_set(
    about: About, system_id: str, fields: dict[str, Source], concepts: list[Resource]
) -> list[Resource]:
    title, description = fields["title"].text(), fields["description"].text()
    system = {
        **about.header("CodeSystem", system_id, title, description, "Codes"),
        "caseSensitive": True,
        "valueSet": about.url("ValueSet", system_id),
        "content": "complete",
        "count": len(concepts),
        "concept": concepts,
    }
    return [system, _value_set(about, system_id, fields, {"system": system["url"]})]


def _value_set(about: About, set_id: str, fields: dict[str, Source], include: Resource) -> Resource:
    title, description = fields["title"].text(), fields["description"].text()
    header = about.header("ValueSet", set_id, title, description, "ValueSet")
    return {**header, "compose": {"include": [include]}}
