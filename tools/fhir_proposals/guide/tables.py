"""The tables that pages include with `<!-- include: table NAME -->`, as Markdown."""

from collections.abc import Iterable, Iterator, Sequence

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide.model import CORE_LEVEL, Guide


def markdown_table(heads: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    """A table whose cells are Markdown."""
    lines = (heads, ["---"] * len(heads), *rows)
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _codes(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _guarded(guide: Guide) -> str:
    rows = {"Each type that has them": guide.guarded.every_type, **guide.guarded.by_type}
    return markdown_table(("In", "Guarded"), ((key, _codes(row)) for key, row in rows.items()))


def _vouching(guide: Guide) -> str:
    rows = (
        (resource_type or "Any type", f"`{element}`", _codes(values) or "Anything else")
        for element, resource_type, values in guide.guarded.vouching
    )
    return markdown_table(("In", "The patch changes", "To"), rows)


def _levels(guide: Guide) -> str:
    rows = (
        (title if name == CORE_LEVEL else f"[{title}](options.md#{name})", description)
        for name, title, description in guide.levels.values()
    )
    return markdown_table(("Level", "Means"), rows)


def _must_support(guide: Guide) -> str:
    rows = (
        (
            f"[{actor.title}](CapabilityStatement-{actor.id}.md)",
            actor.description,
            actor.must_support,
        )
        for actor in guide.actors.values()
    )
    return markdown_table(("Actor", "Role", "What Must Support asks of it"), rows)


def _refusals(guide: Guide) -> str:
    rows = (
        (f"`{code}`", str(status), f"`{issue_type}`", definition)
        for code, status, issue_type, definition in guide.refusals.values()
    )
    return markdown_table(("Refusal", "HTTP", "`issue.code`", "When"), rows)


def _parameters(heading: str, parameters: Iterable[Resource]) -> str:
    return markdown_table((heading, "Count", "Type", "Holds"), _parameter_rows(parameters, ""))


def _parameter_rows(parameters: Iterable[Resource], owner: str) -> Iterator[Sequence[str]]:
    for parameter in parameters:
        name, kind = owner + parameter["name"], parameter.get("type", "parts")
        if "binding" in parameter:
            value_set = parameter["binding"]["valueSet"].rpartition("/")[2]
            kind = f"[{kind}](ValueSet-{value_set}.md)"
        count = f"{parameter['min']}..{parameter['max']}".replace("*", "&#42;")
        yield f"`{name}`", count, kind, parameter["documentation"]
        yield from _parameter_rows(parameter.get("part", ()), f"{name}.")


def tables(guide: Guide) -> dict[str, str]:
    """Each table by its name.

    An operation has `in-ID` and `out-ID`, and `more-ID` for the outputs that its namesake lacks.
    """
    made = {
        "guarded": _guarded(guide),
        "vouching": _vouching(guide),
        "levels": _levels(guide),
        "must-support": _must_support(guide),
        "refusals": _refusals(guide),
    }
    first_outputs: dict[str, list[Resource]] = {}
    for operation in (r for r in guide.resources if r["resourceType"] == "OperationDefinition"):
        inputs = [each for each in operation["parameter"] if each["use"] == "in"]
        outputs = [each for each in operation["parameter"] if each["use"] == "out"]
        made[f"in-{operation['id']}"] = _parameters("Input", inputs)
        made[f"out-{operation['id']}"] = _parameters("Output", outputs)
        shared = first_outputs.setdefault(operation["code"], outputs)
        made[f"more-{operation['id']}"] = _parameters("Output", outputs[len(shared) :])
    return made
