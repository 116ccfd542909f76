"""The code systems and their value sets, and the levels, refusals and states that they code."""

from collections.abc import Collection, Iterator
from http import HTTPStatus

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide.about import About
from fhir_proposals.guide.lifecycle import Lifecycle, State, Transition
from fhir_proposals.guide.model import ConformanceLevel, RefusalKind
from fhir_proposals.guide.source import Source

_Fields = dict[str, Source]

_STATES = "proposal-state"
_TASK_STATUS = "http://hl7.org/fhir/ValueSet/task-status"
_ISSUE_TYPE = "http://hl7.org/fhir/ValueSet/issue-type"


def read_codes(source: Source, about: About) -> Iterator[Resource]:
    """Each code system, a value set of all its codes, and one for each subset that it names."""
    for key, value in source.pairs():
        fields = value.fields("title description codes", "subsets")
        rows = _rows(fields["codes"])
        yield from _system_and_set(about, key.id(), fields, rows)
        for name, subset in fields["subsets"].pairs() if "subsets" in fields else ():
            parts = subset.fields("title description codes")
            chosen = [code.choice(rows, "code") for code in parts["codes"].items()]
            include = {
                "system": about.url("CodeSystem", key.id()),
                "concept": [{"code": c, "display": rows[c]["display"].text()} for c in chosen],
            }
            yield _value_set(about, name.id(), parts, include)


def read_levels(source: Source, about: About) -> tuple[dict[str, ConformanceLevel], list[Resource]]:
    """The levels, and their code system and value set."""
    fields = source.fields("title description codes")
    rows = _rows(fields["codes"])
    levels = {
        code: ConformanceLevel(code, row["display"].text(), row["definition"].text())
        for code, row in rows.items()
    }
    return levels, _system_and_set(about, "level", fields, rows)


def read_refusals(
    source: Source, about: About, base: Definitions
) -> tuple[dict[str, RefusalKind], list[Resource]]:
    """The refusals, and their code system and value set."""
    fields = source.fields("title description codes")
    rows = _rows(fields["codes"], "status issue")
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
    return refusals, _system_and_set(about, "refusal", fields, rows)


def _rows(codes: Source, more_keys: str = "") -> dict[str, _Fields]:
    """What the source says of each code."""
    return {key.id(): row.fields(f"display definition {more_keys}") for key, row in codes.pairs()}


def _codes_of(value_set: str, base: Definitions) -> list[str]:
    return sorted(set().union(*(base.codes(value_set) or {}).values()))


def read_lifecycle(
    source: Source, about: About, actors: Collection[str], base: Definitions
) -> tuple[Lifecycle, list[Resource]]:
    """The lifecycle, and the code system and value set of its states."""
    fields = source.fields("title description implied states transitions")
    rows = _rows(fields["states"], "status")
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
        for code, row in rows.items()
    }
    implied = fields["implied"].choice(states, "state")
    lifecycle = Lifecycle(about.url("CodeSystem", _STATES), implied, states, transitions)
    return lifecycle, _system_and_set(about, _STATES, fields, rows)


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


def _system_and_set(
    about: About, system_id: str, fields: _Fields, rows: dict[str, _Fields]
) -> list[Resource]:
    concepts = [
        {"code": code, "display": row["display"].text(), "definition": row["definition"].text()}
        for code, row in rows.items()
    ]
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


def _value_set(about: About, set_id: str, fields: _Fields, include: Resource) -> Resource:
    title, description = fields["title"].text(), fields["description"].text()
    header = about.header("ValueSet", set_id, title, description, "ValueSet")
    return {**header, "compose": {"include": [include]}}
